name: speed-spark
title: The engine's speed targets against Spark
on-request: true
notes:
  - The cache workloads are at a tenth of the paper's size, so that a round takes minutes. Both backends read the same files, use every core and have memory enough.
  - Spark's times leave out the start of its JVM. It reads and shuffles through the page cache, and the engine does not.
  - A bound of 0.05 on the ratio of times is 20 times Spark's speed.
cases:
  - {workload: kmeans-pass, points: 2000000, k: 10, dimensions: 20, call: 5}
  - {workload: kmeans-pass, points: 400000, partitions: 8, k: 100, dimensions: 20, call: 5}
  - {workload: kmeans-pass, points: 400000, partitions: 8, k: 10, dimensions: 100, call: 5}
  - {workload: kmeans, points: 2000000}
  - {workload: bayes, pages: 50000}
  - {workload: nweight, edges: 500000}
  - {workload: pagerank, pages: 50000}
  - {workload: sum, integers: 32000000, device: none, operator: reduce}
  - {workload: sum, integers: 32000000, device: none, operator: loop}
  - {workload: sum, integers: 32000000, device: cpu}
  - {workload: sort, pairs: 4000000, device: none, api: rdd}
  - {workload: sort, pairs: 4000000, device: none, api: dataframe}
  - {workload: sort, pairs: 4000000, device: cpu}
sweep:
  backend: [engine, spark]
show:
  - table: [sec/op, peak-rss-B/op]
claims:
  - id: kmeans-pass
    says: A KMeans pass with 10 centres in 20 dimensions has 20 times Spark's speed.
    of: {workload: kmeans-pass, k: 10, dimensions: 20, backend: engine}
    against: {backend: spark}
    at-most: 0.05
  - id: kmeans-pass-100-centres
    says: A pass with 100 centres is faster than Spark's.
    of: {workload: kmeans-pass, k: 100, backend: engine}
    against: {backend: spark}
    direction: lower
  - id: kmeans-pass-100-dimensions
    says: A pass in 100 dimensions is faster than Spark's.
    of: {workload: kmeans-pass, dimensions: 100, backend: engine}
    against: {backend: spark}
    direction: lower
  - id: whole-jobs
    says: Each whole job has 10 times Spark's speed.
    of: {workload: [kmeans, bayes, nweight, pagerank], backend: engine}
    against: {backend: spark}
    at-most: 0.1
    expect: not-reproduced
    because: >
      Bayes and NWeight look up memory at random, which is as slow in Go as on a JVM. The engine also waits for the
      disk in each shuffle, and Spark does not.
  - id: whole-jobs-memory
    says: Each whole job needs half of Spark's peak memory.
    metric: peak-rss-B/op
    of: {workload: [kmeans, bayes, nweight, pagerank], backend: engine}
    against: {backend: spark}
    at-most: 0.5
  - id: cpu-sum
    says: Later sums on the cpu device have 30 times the speed of Spark's reduce on an RDD.
    of: {workload: sum, device: cpu, call: [2, 3, 4, 5]}
    against: {backend: spark, device: none, operator: reduce}
    at-most: 0.0333
  - id: cpu-sort
    says: Later sorts on the cpu device have 30 times the speed of either of Spark's forms.
    of: {workload: sort, device: cpu, call: [2, 3, 4, 5]}
    against: {backend: spark, device: none, api: [rdd, dataframe]}
    at-most: 0.0333
  - id: ordinary-reduce
    says: The engine's Reduce has 4 times the speed of Spark's on an RDD.
    of: {workload: sum, device: none, operator: reduce, backend: engine, call: [2, 3, 4, 5]}
    against: {backend: spark}
    at-most: 0.25
  - id: ordinary-loop
    says: So has a sum that both write as a loop over each partition.
    of: {workload: sum, device: none, operator: loop, backend: engine, call: [2, 3, 4, 5]}
    against: {backend: spark}
    at-most: 0.25
  - id: ordinary-sort
    says: The engine's SortByKey has 10 times the speed of Spark's on an RDD.
    of: {workload: sort, device: none, backend: engine, call: [2, 3, 4, 5]}
    against: {backend: spark, api: rdd}
    at-most: 0.1

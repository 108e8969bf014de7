name: speed-spark
title: The engine against Spark's best form, cold and warm
on-request: true
notes:
  - Call 1 is cold, and call 5 is warm, since the same process has already run the job. No time includes the start of the JVM.
  - Both backends keep one primitive array in each partition, read the same files, use every core and have memory enough.
  - The partitions are few, because Spark pays milliseconds for each task.
  - Spark reads its input through the page cache, and the engine does not.
  - A bound of 0.05 on the ratio of times is 20 times Spark's speed.
params: {partitions: 4}
cases:
  - {workload: kmeans-pass, points: 1000000}
  - {workload: kmeans-repeated, points: 500000}
  - {workload: bayes-repeated, pages: 40000}
  - {workload: nweight-repeated, edges: 250000}
  - {workload: pagerank-repeated, pages: 100000}
  - {workload: sum, integers: 64000000, device: none, api: arrays}
  - {workload: sort, pairs: 4000000, device: none, api: arrays}
sweep:
  backend: [engine, spark]
show:
  - {lines: sec/op, x: call, series: backend, panels: workload, log-y: true}
  - table: [sec/op, peak-rss-B/op]
claims:
  - id: kmeans-pass-warm
    says: A KMeans pass has 20 times the speed of a warm Spark.
    of: {workload: kmeans-pass, call: 5, backend: engine}
    against: {backend: spark}
    at-most: 0.05
    expect: not-reproduced
    because: &missed The target is missed on two cores, with the cause unknown. See docs/speed.md.
  - id: kmeans-pass-cold
    says: A KMeans pass is faster than on a cold Spark.
    of: {workload: kmeans-pass, call: 1, backend: engine}
    against: {backend: spark}
    at-most: 1
  - id: kmeans-warm
    says: KMeans has 10 times the speed of a warm Spark.
    of: {workload: kmeans-repeated, call: 5, backend: engine}
    against: {backend: spark}
    at-most: 0.1
    expect: not-reproduced
    because: *missed
  - id: kmeans-cold
    says: KMeans is faster than on a cold Spark.
    of: {workload: kmeans-repeated, call: 1, backend: engine}
    against: {backend: spark}
    at-most: 1
  - id: bayes-warm
    says: Bayes has 10 times the speed of a warm Spark.
    of: {workload: bayes-repeated, call: 5, backend: engine}
    against: {backend: spark}
    at-most: 0.1
    expect: not-reproduced
    because: *missed
  - id: bayes-cold
    says: Bayes is faster than on a cold Spark.
    of: {workload: bayes-repeated, call: 1, backend: engine}
    against: {backend: spark}
    at-most: 1
  - id: nweight-warm
    says: NWeight has 10 times the speed of a warm Spark.
    of: {workload: nweight-repeated, call: 5, backend: engine}
    against: {backend: spark}
    at-most: 0.1
    expect: not-reproduced
    because: *missed
  - id: nweight-cold
    says: NWeight is faster than on a cold Spark.
    of: {workload: nweight-repeated, call: 1, backend: engine}
    against: {backend: spark}
    at-most: 1
  - id: pagerank-warm
    says: PageRank has 10 times the speed of a warm Spark.
    of: {workload: pagerank-repeated, call: 5, backend: engine}
    against: {backend: spark}
    at-most: 0.1
    expect: not-reproduced
    because: *missed
  - id: pagerank-cold
    says: PageRank is faster than on a cold Spark.
    of: {workload: pagerank-repeated, call: 1, backend: engine}
    against: {backend: spark}
    at-most: 1
  - id: sum-warm
    says: A sum is faster than on a warm Spark.
    of: {workload: sum, call: 5, backend: engine}
    against: {backend: spark}
    at-most: 1
  - id: sum-cold
    says: A sum is faster than on a cold Spark.
    of: {workload: sum, call: 1, backend: engine}
    against: {backend: spark}
    at-most: 1
  - id: sort-warm
    says: A sort is faster than on a warm Spark.
    of: {workload: sort, call: 5, backend: engine}
    against: {backend: spark}
    at-most: 1
  - id: sort-cold
    says: A sort is faster than on a cold Spark.
    of: {workload: sort, call: 1, backend: engine}
    against: {backend: spark}
    at-most: 1
  - id: whole-jobs-memory
    says: Each whole job needs half of Spark's peak memory.
    metric: peak-rss-B/op
    of: {workload: [kmeans-repeated, bayes-repeated, nweight-repeated, pagerank-repeated], call: 5, backend: engine}
    against: {backend: spark}
    at-most: 0.5

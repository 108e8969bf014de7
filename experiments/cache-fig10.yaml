name: cache-fig10
title: Dynamic against the baseline on four workloads
source: {paper: cache, item: Figure 10}
notes:
  - We assume 80 partitions for KMeans, 32 for Bayes and PageRank, and 64 for NWeight, whose storage size the paper leaves out.
  - cache-table5 sets the method that dynamic ends on beside the fastest fixed one.
params: {tasks: 1}
cases:
  - {workload: kmeans, memory: 48%}
  - {workload: bayes, memory: 40%}
  - {workload: nweight, memory: 60%}
  - {workload: pagerank, memory: 60%}
sweep:
  method: [memory-and-disk, dynamic]
show:
  - {bars: sec/op, x: workload, series: method, relative-to: {method: memory-and-disk}}
  - {bars: disk-B/op, x: workload, series: method, relative-to: {method: memory-and-disk}}
  - table: [sec/op, write-drops/op, read-drops/op, switches/op, disk-B/op]
claims:
  - id: kmeans-faster
    says: Dynamic cuts the run time of KMeans by 33%.
    of: {workload: kmeans, method: dynamic}
    against: {method: memory-and-disk}
    change: -33%
    because: >
      Dynamic turns on write bypass too, so the small norms and costs stay on disk. It saves more disk bytes than disk
      reads, and with small blocks it is the number of reads that takes the time.
  - id: kmeans-fewer-bytes
    says: Dynamic moves fewer disk bytes for KMeans.
    metric: disk-B/op
    of: {workload: kmeans, method: dynamic}
    against: {method: memory-and-disk}
    direction: lower
  - id: kmeans-ends-on
    says: KMeans ends on read bypass.
    of: {workload: kmeans, method: dynamic}
    ends-on: read-bypass
    expect: not-reproduced
    because: >
      Write drops are over 30% of the first 100, so the paper's own rule turns write bypass on as well.
  - id: bayes-faster
    says: Dynamic cuts the run time of Bayes by 28%.
    of: {workload: bayes, method: dynamic}
    against: {method: memory-and-disk}
    change: -28%
    expect: not-reproduced
    because: >
      Bayes makes fewer than the 100 drops that dynamic waits for, so it never switches. The paper's own count for
      Bayes, 62, is also short of 100.
  - id: bayes-fewer-bytes
    says: Dynamic moves fewer disk bytes for Bayes.
    metric: disk-B/op
    of: {workload: bayes, method: dynamic}
    against: {method: memory-and-disk}
    direction: lower
    expect: not-reproduced
    because: >
      Bayes makes fewer than the 100 drops that dynamic waits for, so it never switches. The paper's own count for
      Bayes, 62, is also short of 100.
  - id: bayes-ends-on
    says: Bayes ends on read bypass.
    of: {workload: bayes, method: dynamic}
    ends-on: read-bypass
    expect: not-reproduced
    because: >
      Bayes makes fewer than the 100 drops that dynamic waits for, so it never switches. The paper's own count for
      Bayes, 62, is also short of 100.
  - id: nweight-faster
    says: Dynamic cuts the run time of NWeight by 26%.
    of: {workload: nweight, method: dynamic}
    against: {method: memory-and-disk}
    change: -26%
    expect: not-reproduced
    because: >
      Dynamic switches after 100 drops, when most of the job's evictions are over. And the shuffles, which no method
      changes, move several times the cache's bytes.
  - id: nweight-fewer-bytes
    says: Dynamic moves fewer disk bytes for NWeight.
    metric: disk-B/op
    of: {workload: nweight, method: dynamic}
    against: {method: memory-and-disk}
    direction: lower
  - id: nweight-ends-on
    says: NWeight ends on both bypasses.
    of: {workload: nweight, method: dynamic}
    ends-on: both-bypass
  - id: pagerank-no-drops
    says: PageRank caches one dataset, so it has no drops.
    metric: drops/op
    of: {workload: pagerank}
    equals: 0
  - id: pagerank-no-switch
    says: Dynamic does not switch for PageRank.
    of: {workload: pagerank, method: dynamic}
    switches: none
  - id: pagerank-same-time
    says: Dynamic costs PageRank no time.
    of: {workload: pagerank, method: dynamic}
    against: {method: memory-and-disk}
    direction: tie
  - id: pagerank-same-bytes
    says: Dynamic costs PageRank no disk bytes.
    metric: disk-B/op
    of: {workload: pagerank, method: dynamic}
    against: {method: memory-and-disk}
    direction: tie

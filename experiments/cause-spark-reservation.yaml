name: cause-spark-reservation
title: The first 100 drops of KMeans and NWeight on Spark, with the first reservation shrunk like the data
on-request: true
notes:
  - Spark reserves 1 MiB before it sees a block, which is more than most blocks take at the quick profile.
  - There, 10 KiB for KMeans and 6.4 KiB for NWeight are to the data about what 1 MiB was in the paper.
params: {backend: spark, records: objects, tasks: 2}
cases:
  - {workload: kmeans, memory: 48%, method: dynamic, partitions: 80, spark.storage.unrollMemoryThreshold: 1048576}
  - {workload: kmeans, memory: 48%, method: dynamic, partitions: 80, spark.storage.unrollMemoryThreshold: 10240}
  - {workload: kmeans, memory: 48%, method: dynamic, partitions: 40, spark.storage.unrollMemoryThreshold: 10240}
  - {workload: nweight, memory: 60%, method: dynamic, spark.storage.unrollMemoryThreshold: 1048576}
  - {workload: nweight, memory: 60%, method: dynamic, spark.storage.unrollMemoryThreshold: 6553}
  - {workload: nweight, memory: 60%, method: memory-and-disk, spark.storage.unrollMemoryThreshold: 6553}
show:
  - table: [sec/op, write-drops/op, read-drops/op, first-window-read-share, switches/op, drops-between-switches]
claims:
  - id: more-read-drops
    says: With the small reservation, more of KMeans's first 100 drops are reads.
    metric: first-window-read-share
    of: &small {workload: kmeans, partitions: 80, spark.storage.unrollMemoryThreshold: 10240}
    against: {spark.storage.unrollMemoryThreshold: 1048576}
    direction: higher
  - id: read-bypass-alone
    says: Then read bypass alone turns on, as in the paper.
    of: *small
    switches: read-bypass
  - id: fewer-partitions-give-more
    says: With 40 partitions, more still are reads.
    metric: first-window-read-share
    of: {workload: kmeans, partitions: 40}
    against: {partitions: 80}
    direction: higher
  - id: nweight-starts-with-writes
    says: With the small reservation, NWeight's first 100 drops are in the band for write bypass alone, as in the paper.
    metric: first-window-read-share
    of: &nweight {workload: nweight, method: dynamic, spark.storage.unrollMemoryThreshold: 6553}
    below: 20%
  - id: nweight-switches-twice
    says: Write bypass then turns on, and later read bypass does too.
    of: *nweight
    switches: [write-bypass, read-bypass]
  - id: thirty-drops-apart
    says: About 30 read drops lie between the two switches.
    metric: drops-between-switches
    of: *nweight
    at-least: 20
    at-most: 45
  - id: nweight-gain
    says: With the small reservation, dynamic cuts NWeight's time by the paper's 26%.
    of: *nweight
    against: {method: memory-and-disk}
    change: -26%
    expect: {spark: not-reproduced}
    because:
      spark: >
        Dynamic then moves about as many disk bytes as the baseline. Why the paper's saved time: cause unknown.

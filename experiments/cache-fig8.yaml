name: cache-fig8
title: KMeans drops over time
source: {paper: cache, item: Figure 8}
notes:
  - We assume 80 partitions and 5 iterations.
  - We take "at the start" as the first half of all drops, "nearly all" as 90% or more, and "suppressed" as a tenth of the baseline's drops at most.
workload: kmeans
params: {points: 20000000, dimensions: 20, k: 10, memory: 48%, tasks: 1, reserve: stepwise, records: objects}
sweep:
  method: [memory-and-disk, dynamic]
vary: {partitions: [16, 32, 80, 128]}
profiles:
  smoke: {partitions: []}
  spark: {tasks: 2, partitions: []}
show:
  - timeline: drops
  - table: [write-drops/op, read-drops/op, first-window-read-share, switches/op, drops-after-switch, disk-B/op]
findings:
  - {id: C13, says: "KMeans: the first drops are reads, so only read bypass turns on.", paper: 97 of 100}
claims:
  - id: write-drops-come-first
    says: Under the baseline, write drops come only at the start.
    paper: none late
    metric: late-write-drops
    of: {method: memory-and-disk}
    equals: 0
    expect: {spark: not-reproduced}
    because:
      spark: Cause unknown.
  - id: first-100-are-reads
    finding: C13
    says: Nearly all of the first 100 drops are read drops.
    paper: 97%
    metric: first-window-read-share
    of: {method: dynamic}
    at-least: 90%
    expect: {engine: not-reproduced, spark: not-reproduced}
    because:
      engine: >
        It depends on the partition count, which the paper does not give. At our 80, 79 are reads and write bypass
        follows. At 40 or fewer, 90 or more are, and read bypass alone turns on.
      spark: >
        Spark's first reservation of 1 MiB is larger than our blocks. With it shrunk like the data, 84 are reads, and
        with 40 partitions as well, about 90.
    shown-by: {engine: cause-engine-reserve, spark: cause-spark-reservation}
  - id: read-bypass-turns-on
    finding: C13
    says: Dynamic turns on read bypass, and nothing else.
    of: {method: dynamic}
    switches: read-bypass
    expect: {engine: not-reproduced, spark: not-reproduced}
    because:
      engine: >
        It depends on the partition count, which the paper does not give. At our 80, 79 are reads and write bypass
        follows. At 40 or fewer, 90 or more are, and read bypass alone turns on.
      spark: >
        Spark's first reservation of 1 MiB is larger than our blocks. With it shrunk like the data, 84 are reads, and
        with 40 partitions as well, about 90.
    shown-by: {engine: cause-engine-reserve, spark: cause-spark-reservation}
  - id: drops-stop
    finding: C13
    says: After the switch, drops are suppressed.
    paper: few
    metric: drops-after-switch
    of: {method: dynamic}
    against: {method: memory-and-disk}
    against-metric: drops/op
    at-most: 10%

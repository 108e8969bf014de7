name: cache-fig9
title: NWeight drops over time
source: {paper: cache, item: Figure 9}
notes:
  - The paper does not give the storage size here. We use 4.8 GB (60%), the least at which its job ran, and assume 64 partitions.
  - We take "about 30" as 20 to 45, and "suppressed" as a tenth of the baseline's drops at most.
  - At smoke, NWeight's drops are unlike those at quick and larger sizes, so its claims are left out.
workload: nweight
params: {edges: 5000000, degree: 3, max-out-edges: 30, memory: 60%, tasks: 1, reserve: stepwise, records: objects}
sweep:
  method: [memory-and-disk, dynamic]
vary: {partitions: [16, 32, 80, 128]}
profiles:
  smoke: {method: [memory-and-disk], partitions: []}
  spark: {tasks: 2, partitions: []}
show:
  - timeline: drops
  - table: [write-drops/op, read-drops/op, first-window-read-share, switches/op, drops-between-switches, drops-after-switch, disk-B/op]
findings:
  - {id: C14, says: "NWeight: write bypass turns on, and then read bypass.", paper: 30 drops apart}
claims:
  - id: first-100-are-writes
    finding: C14
    says: The first 100 drops are write drops, which is in the band for write bypass alone.
    paper: 0% reads
    metric: first-window-read-share
    of: {method: dynamic}
    below: 20%
    expect: {engine: not-reproduced, spark: not-reproduced}
    because:
      engine: >
        At our 64 partitions NWeight makes 96 drops, so dynamic never switches. At 80 or 128 it switches as the paper
        says.
      spark: >
        Spark's first reservation of 1 MiB is larger than most of our blocks. With it shrunk like the data, the first
        drops are writes, as in the paper. But drops are then so few that only two samples of six switch twice.
    shown-by: {engine: cause-engine-reserve, spark: cause-spark-reservation}
  - id: two-switches
    finding: C14
    says: Write bypass turns on, and later read bypass does too.
    of: {method: dynamic}
    switches: [write-bypass, read-bypass]
    expect: {engine: not-reproduced, spark: not-reproduced}
    because:
      engine: >
        At our 64 partitions NWeight makes 96 drops, so dynamic never switches. At 80 or 128 it switches as the paper
        says.
      spark: >
        Spark's first reservation of 1 MiB is larger than most of our blocks. With it shrunk like the data, the first
        drops are writes, as in the paper. But drops are then so few that only two samples of six switch twice.
    shown-by: {engine: cause-engine-reserve, spark: cause-spark-reservation}
  - id: thirty-drops-apart
    finding: C14
    says: About 30 read drops lie between the two switches.
    paper: about 30
    metric: drops-between-switches
    of: {method: dynamic}
    at-least: 20
    at-most: 45
    expect: not-reproduced
    because: >
      At our 64 partitions NWeight makes 96 drops, so dynamic never switches. At 80 or 128 it switches as the paper
      says.
    shown-by: cause-engine-reserve
  - id: drops-stop
    finding: C14
    says: After the last switch, drops are suppressed.
    paper: few
    metric: drops-after-switch
    of: {method: dynamic}
    against: {method: memory-and-disk}
    against-metric: drops/op
    at-most: 10%
    expect: not-reproduced
    because: >
      At our 64 partitions NWeight makes 96 drops, so dynamic never switches. At 80 or 128 it switches as the paper
      says.
    shown-by: cause-engine-reserve

name: cache-fig7
title: NWeight run time as storage memory grows
source: {paper: cache, item: Figure 7}
notes:
  - The paper sweeps 4.8 to 8.4 GB against 8.0 GB of cached data. We infer steps of 0.6 GB, which are 7.5%.
  - We assume 64 partitions, and take "far slower" as 1.5 times or more.
workload: nweight
params: {edges: 5000000, degree: 3, max-out-edges: 30, tasks: 1}
sweep:
  memory: [60%, 67.5%, 75%, 82.5%, 90%, 97.5%, 105%]
  method: [memory-and-disk, disk-only, write-bypass, read-bypass, both-bypass]
profiles:
  quick: {memory: [60%, 90%, 105%]}
  smoke: {memory: [60%, 90%]}
  spark: {memory: [60%, 90%]}
show:
  - {bars: sec/op, x: memory, series: method}
  - {bars: disk-B/op, x: memory, series: method}
claims:
  - id: disk-only-slow-time
    says: Disk-only is far slower than the baseline.
    paper: far slower
    of: {method: disk-only}
    against: {method: memory-and-disk}
    at-least: 1.5
    expect: not-reproduced
    because: >
      The shuffles and the computing, which no method changes, take most of NWeight's time. The engine spills flat
      arrays as they are, where Spark must serialise objects.
  - id: disk-only-slow-bytes
    says: Disk-only moves far more disk bytes than the baseline.
    paper: far more
    metric: disk-B/op
    of: {method: disk-only}
    against: {method: memory-and-disk}
    at-least: 1.5
  - id: both-best-time
    says: Both bypasses together are the fastest method, or within 10% of it.
    paper: both best
    of: {method: both-bypass}
    against: &others {method: [memory-and-disk, disk-only, write-bypass, read-bypass]}
    direction: not-higher
  - id: both-best-bytes
    says: Both bypasses together move the fewest disk bytes.
    paper: both best
    metric: disk-B/op
    of: {method: both-bypass}
    against: *others
    at-most: 1
  - id: both-saves-time
    says: Both bypasses cut run time by up to 32%.
    of: {method: both-bypass}
    against: {method: memory-and-disk}
    best-change: -32%
    expect: not-reproduced
    because: >
      The shuffles and the computing, which no method changes, take most of NWeight's time. The engine spills flat
      arrays as they are, where Spark must serialise objects.
  - id: both-saves-bytes
    says: At 7.2 GB, where the paper's gain is largest, both bypasses move fewer disk bytes than the baseline.
    metric: disk-B/op
    of: {method: both-bypass, memory: 90%}
    against: {method: memory-and-disk}
    direction: lower
  - id: fails-when-small
    says: Below 4.8 GB, the job fails.
    paper: job fails
    not-run: That is a limit of Spark's JVM, which the engine does not have.

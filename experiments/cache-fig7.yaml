name: cache-fig7
title: NWeight run time as storage memory grows
source: {paper: cache, item: Figure 7}
notes:
  - The paper sweeps 4.8 to 8.4 GB against 8.0 GB of cached data. We infer steps of 0.6 GB, which are 7.5%.
  - We assume 64 partitions, and take "far slower" as 1.5 times or more.
  - Spark has time for one size, so it takes the 7.2 GB (90%) at which the paper's gain is largest.
workload: nweight
params: {edges: 5000000, degree: 3, max-out-edges: 30, tasks: 1, reserve: stepwise, records: objects}
sweep:
  memory: [60%, 67.5%, 75%, 82.5%, 90%, 97.5%, 105%]
  method: [memory-and-disk, disk-only, write-bypass, read-bypass, both-bypass]
vary: {partitions: [16, 32, 80, 128]}
profiles:
  quick: {memory: [60%, 90%, 105%], partitions: [32]}
  smoke: {memory: [60%, 90%], partitions: []}
  spark: {tasks: 2, memory: [90%], partitions: []}
show:
  - {bars: sec/op, x: memory, series: method}
  - {bars: disk-B/op, x: memory, series: method}
findings:
  - {id: C9, says: "NWeight: disk-only is far slower.", paper: far slower}
  - {id: C10, says: "NWeight: both bypasses is the best method.", paper: "best, to -32%", headline: true}
claims:
  - id: disk-only-slow-time
    finding: C9
    says: Disk-only is far slower than the baseline.
    paper: far slower
    of: {method: disk-only}
    against: {method: memory-and-disk}
    at-least: 1.5
    expect: {engine: not-reproduced, spark: not-reproduced}
    because:
      engine: Cause unknown.
      spark: >
        Larger blocks do not make it far slower either. Why the paper's was: cause unknown.
    shown-by: {spark: cause-spark-nweight}
  - id: disk-only-slow-bytes
    kind: proxy
    finding: C9
    says: Disk-only moves far more disk bytes than the baseline.
    paper: far more
    metric: disk-B/op
    of: {method: disk-only}
    against: {method: memory-and-disk}
    at-least: 1.5
  - id: both-best-time
    finding: C10
    says: While the data does not fit, both bypasses together are faster than every other method.
    paper: both best
    of: {method: both-bypass}
    against: &others {method: [memory-and-disk, disk-only, write-bypass, read-bypass]}
    over: &pressure {memory: [60%, 67.5%, 75%, 82.5%, 90%, 97.5%]}
    direction: lower
    expect: not-reproduced
    because: >
      Under write bypass no read evicts anything, so both bypasses move the same bytes, and tie with it. Why the
      paper's did not: cause unknown.
    shown-by: cause-engine-nweight
  - id: both-best-bytes
    kind: proxy
    finding: C10
    says: While the data does not fit, both bypasses together move fewer disk bytes than every other method.
    paper: both best
    metric: disk-B/op
    of: {method: both-bypass}
    against: *others
    over: *pressure
    direction: lower
    expect: not-reproduced
    because: Under write bypass no read evicts anything, so read bypass has nothing left to prevent, and the two tie.
  - id: both-saves-time
    finding: C10
    says: Both bypasses cut run time by up to 32%.
    of: {method: both-bypass}
    against: {method: memory-and-disk}
    best-change: -32%
    expect: {engine: not-reproduced, spark: not-reproduced}
    because:
      engine: Cause unknown.
      spark: >
        Reading blocks back is under a tenth of NWeight's time, so there is little to save, and larger blocks bring no
        gain either. Why the paper saved more: cause unknown.
    shown-by: {spark: cause-spark-nweight}
  - id: both-saves-bytes
    kind: proxy
    finding: C10
    says: At 7.2 GB, where the paper's gain is largest, both bypasses move fewer disk bytes than the baseline.
    metric: disk-B/op
    of: {method: both-bypass, memory: 90%}
    against: {method: memory-and-disk}
    direction: lower
  - id: fails-when-small
    says: Below 4.8 GB, the job fails.
    paper: job fails
    not-run: We do not provoke a JVM to run out of heap, and the engine has no such limit.

name: cache-fig5
title: KMeans run time as storage memory grows
source: {paper: cache, item: Figure 5}
notes:
  - The paper sweeps 0.6 to 8.4 GB against 5.0 GB of cached data. We infer steps of 0.6 GB, which are 12%.
  - We assume 80 partitions and 5 iterations.
workload: kmeans
params: {points: 20000000, dimensions: 20, k: 10, tasks: 1}
sweep:
  memory: [12%, 24%, 36%, 48%, 60%, 72%, 84%, 96%, 108%, 120%, 132%, 144%, 156%, 168%]
  method: [memory-and-disk, disk-only, write-bypass, read-bypass, both-bypass]
profiles:
  quick: {memory: [12%, 24%, 48%, 84%, 108%]}
  smoke: {memory: [12%, 48%, 84%, 108%]}
  spark: {memory: [48%, 108%]}
show:
  - {bars: sec/op, x: memory, series: method}
  - {bars: disk-B/op, x: memory, series: method}
claims:
  - id: disk-only-flat-time
    says: Disk-only takes the same time with much storage memory as with little.
    paper: flat
    of: {method: disk-only, memory: 108%}
    against: {memory: 12%}
    direction: tie
  - id: disk-only-flat-bytes
    says: Disk-only moves the same disk bytes whatever the storage memory.
    paper: flat
    metric: disk-B/op
    of: {method: disk-only}
    against: {memory: 12%}
    direction: tie
  - id: memory-saves-time
    says: The other methods speed up as storage memory grows.
    of: &grown {method: [memory-and-disk, write-bypass, read-bypass, both-bypass], memory: 108%}
    against: {memory: 12%}
    direction: lower
  - id: memory-saves-bytes
    says: The other methods move fewer disk bytes as storage memory grows.
    metric: disk-B/op
    of: *grown
    against: {memory: 12%}
    direction: lower
  - id: drops-stop
    says: From 5.4 GB, nothing is dropped.
    metric: drops/op
    over: {memory: [108%, 120%, 132%, 144%, 156%, 168%]}
    equals: 0
  - id: bypasses-win-time
    says: Up to 4.2 GB, read bypass and both bypasses are faster than the baseline.
    of: {method: [read-bypass, both-bypass]}
    against: {method: memory-and-disk}
    over: &pressure {memory: [12%, 24%, 36%, 48%, 60%, 72%, 84%]}
    direction: lower
  - id: bypasses-win-bytes
    says: Up to 4.2 GB, read bypass and both bypasses move fewer disk bytes than the baseline.
    metric: disk-B/op
    of: {method: [read-bypass, both-bypass]}
    against: {method: memory-and-disk}
    over: *pressure
    direction: lower
  - id: read-bypass-best-time
    says: Up to 4.2 GB, read bypass is the fastest method, or within 10% of it.
    paper: read bypass best
    of: {method: read-bypass}
    against: &others {method: [memory-and-disk, disk-only, write-bypass, both-bypass]}
    over: *pressure
    direction: not-higher
    because: >
      The small norms and costs evict large blocks of points as they are written, and read bypass never lets those
      back. Both bypasses keep the points in memory.
  - id: read-bypass-best-bytes
    says: Up to 4.2 GB, read bypass moves the fewest disk bytes.
    paper: read bypass best
    metric: disk-B/op
    of: {method: read-bypass}
    against: *others
    over: *pressure
    at-most: 1
    expect: not-reproduced
    because: >
      The small norms and costs evict large blocks of points as they are written, and read bypass never lets those
      back. Both bypasses keep the points in memory.
  - id: read-bypass-saves-time
    says: Under memory pressure, read bypass cuts run time by up to 33%.
    of: {method: read-bypass}
    against: {method: memory-and-disk}
    over: *pressure
    best-change: -33%
    expect: partly
    because: >
      With nearly enough memory, read bypass removes most of the baseline's disk reads. Those are most of the engine's
      time, since its computing is fast, so the gain is larger than the paper's.
  - id: slows-when-swapping
    says: At 8.4 GB, every method but disk-only slows down.
    paper: slower
    not-run: The paper's machine swapped at that size, and we do not provoke swap.

name: cache-fig5
title: KMeans run time as storage memory grows
source: {paper: cache, item: Figure 5}
notes:
  - The paper sweeps 0.6 to 8.4 GB against 5.0 GB of cached data. We infer steps of 0.6 GB, which are 12%.
  - We assume 80 partitions and 5 iterations.
workload: kmeans
params: {points: 20000000, dimensions: 20, k: 10, tasks: 1, reserve: stepwise, records: objects}
sweep:
  memory: [12%, 24%, 36%, 48%, 60%, 72%, 84%, 96%, 108%, 120%, 132%, 144%, 156%, 168%]
  method: [memory-and-disk, disk-only, write-bypass, read-bypass, both-bypass]
vary: {partitions: [16, 32, 80, 128]}
profiles:
  quick: {memory: [12%, 24%, 48%, 84%, 108%], partitions: [32]}
  smoke: {memory: [12%, 48%, 84%, 108%], partitions: []}
  spark: {tasks: 2, memory: [48%], partitions: []}
show:
  - {bars: sec/op, x: memory, series: method}
  - {bars: disk-B/op, x: memory, series: method}
findings:
  - {id: C4, says: "KMeans: disk-only's time does not depend on memory.", paper: flat}
  - {id: C5, says: "KMeans: the other methods speed up with each step of memory.", paper: faster}
  - {id: C6, says: "KMeans: the read bypasses win, and read bypass alone most.", paper: "best, to -33%", headline: true}
  - {id: C7, says: "KMeans: all but disk-only slow down when the machine swaps.", paper: slower}
claims:
  - id: disk-only-flat-time
    finding: C4
    says: Disk-only takes the same time whatever the storage memory.
    paper: flat
    of: {method: disk-only}
    against: {memory: 12%}
    direction: tie
  - id: disk-only-flat-bytes
    kind: proxy
    finding: C4
    says: Disk-only moves the same disk bytes whatever the storage memory.
    paper: flat
    metric: disk-B/op
    of: {method: disk-only}
    against: {memory: 12%}
    direction: tie
  - id: memory-saves-time
    finding: C5
    says: The other methods speed up with each step of storage memory, until the data fits.
    of: &cached {method: [memory-and-disk, write-bypass, read-bypass, both-bypass]}
    over: &until-it-fits {memory: [12%, 24%, 36%, 48%, 60%, 72%, 84%, 96%, 108%]}
    along: memory
    direction: lower
    expect: not-reproduced
    because: >
      While the cache thrashes, nearly every read misses whatever its size. The same steps of memory save read bypass
      time.
    shown-by: cache-fig5
  - id: memory-saves-bytes
    kind: proxy
    finding: C5
    says: The other methods move fewer disk bytes with each step of storage memory, until the data fits.
    metric: disk-B/op
    of: *cached
    over: *until-it-fits
    along: memory
    direction: lower
  - id: drops-stop
    finding: C5
    says: From 5.4 GB, nothing is dropped.
    metric: drops/op
    over: {memory: [108%, 120%, 132%, 144%, 156%, 168%]}
    equals: 0
  - id: bypasses-win-time
    finding: C6
    says: Up to 4.2 GB, read bypass and both bypasses are faster than the baseline.
    of: {method: [read-bypass, both-bypass]}
    against: {method: memory-and-disk}
    over: &pressure {memory: [12%, 24%, 36%, 48%, 60%, 72%, 84%]}
    direction: lower
  - id: bypasses-win-bytes
    kind: proxy
    finding: C6
    says: Up to 4.2 GB, read bypass and both bypasses move fewer disk bytes than the baseline.
    metric: disk-B/op
    of: {method: [read-bypass, both-bypass]}
    against: {method: memory-and-disk}
    over: *pressure
    direction: lower
  - id: read-bypass-best-time
    finding: C6
    says: Up to 4.2 GB, read bypass is faster than every other method.
    paper: read bypass best
    of: {method: read-bypass}
    against: &others {method: [memory-and-disk, disk-only, write-bypass, both-bypass]}
    over: *pressure
    direction: lower
    expect: not-reproduced
    because: >
      With little memory, its lead over both bypasses is a few percent at most, so runs differ on this verdict. Why the
      paper's lead was clear: cause unknown.
  - id: read-bypass-best-bytes
    kind: proxy
    finding: C6
    says: Up to 4.2 GB, read bypass moves fewer disk bytes than every other method.
    paper: read bypass best
    metric: disk-B/op
    of: {method: read-bypass}
    against: *others
    over: *pressure
    direction: lower
    expect: not-reproduced
    because: >
      The small norms and costs evict large blocks of points as they are written, and read bypass never lets those
      back. Both bypasses keep the points in memory.
  - id: read-bypass-saves-time
    finding: C6
    says: Under memory pressure, read bypass cuts run time by up to 33%.
    of: {method: read-bypass}
    against: {method: memory-and-disk}
    over: *pressure
    best-change: -33%
    expect: {engine: partly, spark: partly}
    because:
      engine: >
        At 84%, the baseline still thrashes, and read bypass reads a sixth as many bytes. With little memory its lead
        over both bypasses is so slight that other runs find a tie. Why the paper's gain was smaller: cause unknown.
      spark: >
        Read bypass is best, and saves more than the paper says. The gain is from not building blocks in memory again,
        and is still about a half with blocks of the paper's size. Why the paper's was smaller: cause unknown.
    shown-by: {engine: cache-fig5, spark: cause-spark-blocks}
  - id: slows-when-swapping
    finding: C7
    says: At 8.4 GB, every method but disk-only slows down.
    paper: slower
    not-run: The paper's machine swapped at that size, and we do not provoke swap.

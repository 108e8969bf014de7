name: cache-fig9
title: NWeight drops over time
source: {paper: cache, item: Figure 9}
notes:
  - The paper does not give the storage size here. We use 4.8 GB (60%), the least at which its job ran, and assume 64 partitions.
workload: nweight
params: {edges: 5000000, degree: 3, max-out-edges: 30, memory: 60%, tasks: 1}
sweep:
  method: [memory-and-disk, dynamic]
show:
  - timeline: drops
  - table: [write-drops/op, read-drops/op, first-window-read-share, switches/op, drops-after-switch, disk-B/op]
claims:
  - id: first-100-are-writes
    says: The first 100 drops are write drops, which is in the band for write bypass alone.
    paper: 0% reads
    metric: first-window-read-share
    of: {method: dynamic}
    below: 20%
    expect: not-reproduced
    because: >
      With 64 partitions, NWeight makes fewer than 100 write drops before it reads evicted blocks back. So read drops
      are among the first 100.
  - id: two-switches
    says: Write bypass turns on, and about 30 read drops later read bypass does too.
    of: {method: dynamic}
    switches: [write-bypass, read-bypass]
    expect: not-reproduced
    because: >
      Read drops are already over 20% at the 100th drop, so the paper's own rule turns both bypasses on at once.
  - id: drops-stop
    says: After the last switch, drops stop.
    metric: drops-after-switch
    of: {method: dynamic}
    equals: 0
    expect: not-reproduced
    because: >
      With both bypasses on, nothing more is evicted. But the paper counts a write drop only when its victim is read
      back, so some from before the switch are counted after it.

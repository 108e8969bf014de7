name: cache-fig8
title: KMeans drops over time
source: {paper: cache, item: Figure 8}
notes:
  - We assume 80 partitions and 5 iterations, and take "at the start" as the first half of all drops.
workload: kmeans
params: {points: 20000000, dimensions: 20, k: 10, memory: 48%, tasks: 1}
sweep:
  method: [memory-and-disk, dynamic]
show:
  - timeline: drops
  - table: [write-drops/op, read-drops/op, first-window-read-share, switches/op, drops-after-switch, disk-B/op]
claims:
  - id: write-drops-come-first
    says: Under the baseline, write drops come only at the start.
    paper: none late
    metric: late-write-drops
    of: {method: memory-and-disk}
    equals: 0
  - id: first-100-are-reads
    says: Of the first 100 drops, 97 are read drops, which is in the band for read bypass.
    paper: 97%
    metric: first-window-read-share
    of: {method: dynamic}
    at-least: 70%
    expect: not-reproduced
    because: >
      Writing the norms and costs evicts points that the next pass reads back, so those write drops count early, and
      the read share at the 100th drop is under 70%.
  - id: read-bypass-turns-on
    says: Dynamic turns on read bypass, and nothing else.
    of: {method: dynamic}
    switches: read-bypass
    expect: not-reproduced
    because: >
      Writing the norms and costs evicts points that the next pass reads back, so those write drops count early, and
      the read share at the 100th drop is under 70%. By the paper's own rule, that turns both bypasses on.
  - id: drops-stop
    says: After the switch, drops stop.
    metric: drops-after-switch
    of: {method: dynamic}
    equals: 0
    expect: not-reproduced
    because: >
      With both bypasses on, nothing more is evicted. But the paper counts a write drop only when its victim is read
      back, so some from before the switch are counted after it.

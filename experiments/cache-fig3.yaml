name: cache-fig3
title: KMeans under Spark's three storage levels
source: {paper: cache, item: Figure 3}
notes:
  - The paper does not say what its input looks like, and that sets the cost of a lost block. HiBench's is binary, so binary decides, and text runs beside it.
  - We assume 80 partitions and 5 iterations, and take "nearly all" as 90% or more.
workload: kmeans
params: {points: 20000000, dimensions: 20, k: 10, memory: 48%, tasks: 1, reserve: stepwise, records: objects}
sweep:
  input: [binary, text]
  method: [memory-only, memory-and-disk, disk-only]
vary: {partitions: [16, 32, 80, 128]}
profiles:
  quick: {partitions: [32]}
  smoke: {partitions: []}
  spark: {tasks: 2, input: [binary], partitions: []}
show:
  - {bars: sec/op, x: input, series: method}
  - table: [sec/op, peak-rss-B/op, write-drops/op, read-drops/op, recomputes/op, disk-B/op, input-B/op]
findings:
  - {id: C1, says: "KMeans: disk-only beats memory-and-disk.", paper: faster, headline: true}
  - {id: C2, says: "KMeans: memory-only is slowest.", paper: slower}
  - {id: C3, says: "KMeans: reads cause nearly all drops.", paper: 99%}
claims:
  - id: disk-only-fastest
    finding: C1
    says: Disk-only is faster than memory-and-disk.
    of: {method: disk-only, input: binary}
    against: {method: memory-and-disk}
    direction: lower
    expect: {engine: not-reproduced, spark: reproduced}
    because:
      engine: The engine never estimates a block's size, which is most of what disk-only spares Spark.
      spark: >
        Disk-only streams each block, where the baseline builds it in memory again. Estimating its size is about three
        quarters of that cost.
    shown-by: {engine: cause-spark-sizing, spark: cause-spark-sizing}
  - id: disk-only-bytes
    kind: proxy
    finding: C1
    says: Disk-only moves fewer disk bytes than memory-and-disk.
    metric: disk-B/op
    of: {method: disk-only, input: binary}
    against: {method: memory-and-disk}
    direction: lower
    expect: not-reproduced
    because: >
      Disk-only reads every block from disk, and memory-and-disk, even while it thrashes, finds a few in memory. So
      the paper's order cannot come from disk bytes.
  - id: memory-only-slowest-binary
    finding: C2
    says: Memory-only is the slowest level.
    of: {method: memory-only, input: binary}
    against: {method: [memory-and-disk, disk-only]}
    direction: higher
    expect: not-reproduced
    because: >
      The engine reads a lost block of binary input as fast as a spilled one. With text input, which it must parse,
      memory-only is slowest.
    shown-by: cache-fig3
  - id: memory-only-slowest-text
    kind: proxy
    finding: C2
    says: With text input, memory-only is the slowest level.
    of: {method: memory-only, input: text}
    against: {method: [memory-and-disk, disk-only]}
    direction: higher
  - id: memory-only-rereads
    kind: proxy
    finding: C2
    says: Memory-only loses blocks, and so reads more input than the other levels.
    metric: input-B/op
    of: {method: memory-only, input: binary}
    against: {method: [memory-and-disk, disk-only]}
    direction: higher
  - id: reads-cause-the-drops
    finding: C3
    says: Reads cause nearly all of memory-and-disk's drops (3,659 against 36).
    paper: 99.0%
    metric: read-drop-share
    of: {method: memory-and-disk, input: binary}
    at-least: 90%

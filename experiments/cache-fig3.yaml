name: cache-fig3
title: KMeans under Spark's three storage levels
source: {paper: cache, item: Figure 3}
notes:
  - The paper does not say what its input looks like, and that sets the cost of a lost block. So both binary and text run.
  - We assume 80 partitions and 5 iterations.
workload: kmeans
params: {points: 20000000, dimensions: 20, k: 10, memory: 48%, tasks: 1}
sweep:
  input: [binary, text]
  method: [memory-only, memory-and-disk, disk-only]
show:
  - {bars: sec/op, x: input, series: method}
  - table: [sec/op, peak-rss-B/op, write-drops/op, read-drops/op, recomputes/op, disk-B/op, input-B/op]
claims:
  - id: disk-only-fastest
    says: Disk-only is faster than memory-and-disk, with either input.
    of: {method: disk-only}
    against: {method: memory-and-disk}
    direction: lower
    expect: not-reproduced
    because: >
      Disk-only reads every block from disk, and memory-and-disk, even while it thrashes, finds a few in memory.
      Bringing a block back into memory costs the engine next to nothing, where a JVM must size and collect its
      objects.
  - id: disk-only-bytes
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
    says: With binary input, memory-only is the slowest level.
    of: {method: memory-only, input: binary}
    against: {method: [memory-and-disk, disk-only]}
    direction: higher
    expect: not-reproduced
    because: >
      A lost block of binary input costs one read, just as a spilled one does, and memory-only writes nothing. It
      takes the parsing of text to make recomputing dear.
  - id: memory-only-slowest-text
    says: With text input, memory-only is the slowest level.
    of: {method: memory-only, input: text}
    against: {method: [memory-and-disk, disk-only]}
    direction: higher
  - id: memory-only-rereads
    says: Memory-only loses blocks, and so reads more input than the other levels.
    metric: input-B/op
    of: {method: memory-only, input: binary}
    against: {method: [memory-and-disk, disk-only]}
    direction: higher
  - id: reads-cause-the-drops
    says: Memory-and-disk has tens of write drops against thousands of read drops (36 and 3,659).
    paper: 99.0%
    metric: read-drop-share
    of: {method: memory-and-disk, input: binary}
    at-least: 90%

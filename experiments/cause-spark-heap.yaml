name: cause-spark-heap
title: Read bypass's gain for MLlib's KMeans in the paper's blocks, with a roomy heap and the same storage
on-request: true
notes:
  - The job is that of cause-spark-blocks. A block that comes back into memory lives long enough for the collector to copy it.
  - In a heap four times as large, the collector runs less often, and more such blocks are evicted before it does.
workload: kmeans
params: {backend: spark, records: objects, points: 200000000, partitions: 10, memory: 48%, tasks: 2}
sweep:
  heap: [stock, roomy]
  method: [memory-and-disk, read-bypass]
show:
  - {bars: sec/op, x: heap, series: method}
  - table: [sec/op, read-back-sec/op, gc-sec/op, drops/op, disk-B/op]
claims:
  - id: baseline-speeds-up
    says: The roomy heap makes the baseline faster.
    of: {heap: roomy, method: memory-and-disk}
    against: {heap: stock}
    direction: lower
  - id: gain-goes
    says: In the roomy heap, read bypass saves at most 15%.
    of: {heap: roomy, method: read-bypass}
    against: {method: memory-and-disk}
    at-least: 0.85
    expect: {spark: not-reproduced}
    because:
      spark: The collector is only a part of the gain.
    shown-by: {spark: cause-spark-heap}

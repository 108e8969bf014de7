name: cause-spark-sizing
title: The gains of dynamic and disk-only for MLlib's KMeans, with and without Spark's estimating of sizes
on-request: true
notes:
  - Stock Spark estimates a block's size by walking its objects, again and again as it grows, each time that it comes back from disk.
  - With remembered sizes it does so only once. The block is still decoded whole, takes as much memory, and evicts others.
  - Dynamic and disk-only bring few points back or none, so they run only as in stock Spark.
workload: kmeans
params: {backend: spark, records: objects, memory: 48%, tasks: 2}
cases:
  - {sizes: estimated, method: memory-and-disk}
  - {sizes: estimated, method: dynamic}
  - {sizes: estimated, method: disk-only}
  - {sizes: remembered, method: memory-and-disk}
show:
  - {bars: sec/op, x: sizes, series: method}
  - table: [sec/op, read-back-sec/op, gc-sec/op, drops/op, disk-B/op]
claims:
  - id: gain
    says: With sizes estimated, as in stock Spark, dynamic is faster than the baseline.
    of: {sizes: estimated, method: dynamic}
    against: {method: memory-and-disk}
    direction: lower
  - id: gain-goes
    says: Against a baseline that remembers sizes, dynamic saves at most 15%.
    of: {sizes: estimated, method: dynamic}
    against: &remembered {sizes: remembered, method: memory-and-disk}
    at-least: 0.85
    expect: {spark: not-reproduced}
    because:
      spark: >
        Sizing is about three quarters of the gain. The rest: cause unknown.
  - id: disk-only-gain
    says: With sizes estimated, disk-only is faster than the baseline.
    of: {sizes: estimated, method: disk-only}
    against: {method: memory-and-disk}
    direction: lower
  - id: disk-only-gain-goes
    says: Against a baseline that remembers sizes, disk-only saves at most 15%.
    of: {sizes: estimated, method: disk-only}
    against: *remembered
    at-least: 0.85
    expect: {spark: not-reproduced}
    because:
      spark: >
        Sizing is about three quarters of the gain. The rest: cause unknown.
  - id: baseline-speeds-up
    says: Remembering sizes makes the baseline faster.
    of: *remembered
    against: {sizes: estimated}
    direction: lower
  - id: reading-back-is-cheaper
    says: It at least halves the time spent bringing blocks back.
    metric: read-back-sec/op
    of: *remembered
    against: {sizes: estimated}
    at-most: 0.5
  - id: same-thrash
    says: The baseline still reads as much from disk.
    metric: disk-read-B/op
    of: *remembered
    against: {sizes: estimated}
    at-least: 0.9

name: cause-spark-blocks
title: Read bypass's gain for MLlib's KMeans, with blocks as large as the paper's
on-request: true
notes:
  - At the quick profile each of the 10 blocks has 250,000 points, as each of 80 would have in the paper.
  - Disk-only decodes at least as many points as the baseline, so its gain is what the baseline spends on holding them in memory.
  - Read bypass stands for dynamic, which with few blocks would spend much of the job waiting for its 100 drops.
workload: kmeans
params: {backend: spark, records: objects, points: 200000000, partitions: 10, memory: 48%, tasks: 2}
cases:
  - {sizes: estimated, method: memory-and-disk}
  - {sizes: estimated, method: read-bypass}
  - {sizes: estimated, method: disk-only}
  - {sizes: remembered, method: memory-and-disk}
show:
  - {bars: sec/op, x: sizes, series: method}
  - table: [sec/op, read-back-sec/op, gc-sec/op, drops/op, disk-B/op]
claims:
  - id: gain
    says: With the paper's blocks, read bypass cuts the time by the paper's 33%.
    of: {sizes: estimated, method: read-bypass}
    against: {method: memory-and-disk}
    change: -33%
    expect: {spark: partly}
    because:
      spark: >
        It saves about a half. Why the paper's gain was smaller: cause unknown.
  - id: disk-only-gain
    says: Disk-only is faster than the baseline.
    of: {sizes: estimated, method: disk-only}
    against: {method: memory-and-disk}
    direction: lower
  - id: sizing-is-minor
    says: Remembering sizes saves the baseline at most 15%.
    of: {sizes: remembered, method: memory-and-disk}
    against: {sizes: estimated}
    at-least: 0.85
    expect: {spark: not-reproduced}
    because:
      spark: >
        It still saves over a quarter. But a remembered size is also reserved in one step, which here spares most
        drops, so how much is estimating has its cause unknown.
  - id: collector-is-spared
    says: Read bypass at least halves the collector's pauses.
    metric: gc-sec/op
    of: {sizes: estimated, method: read-bypass}
    against: {method: memory-and-disk}
    at-most: 0.5

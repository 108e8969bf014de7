name: cause-engine-scale
title: The order of KMeans's methods on the engine, as its blocks grow
on-request: true
notes:
  - At the quick profile the sizes are the usual one, that of cache-fig5, and four times that.
  - Read bypass lets the small norms and costs evict points as they are written. Both bypasses send them to disk instead.
  - So read bypass makes fewer reads and moves more bytes. A tiny block costs its read, and a large one its bytes.
workload: kmeans
params: {memory: 48%, tasks: 1, reserve: stepwise}
sweep:
  points: [20000000, 80000000, 320000000]
  method: [memory-and-disk, disk-only, read-bypass, both-bypass, dynamic]
show:
  - {bars: sec/op, x: points, series: method, relative-to: {method: memory-and-disk}}
  - table: [sec/op, disk-B/op]
claims:
  - id: more-bytes
    says: At every size, read bypass moves more disk bytes than both bypasses.
    metric: disk-B/op
    of: {method: read-bypass}
    against: {method: both-bypass}
    direction: higher
  - id: best-when-tiny
    says: With the smallest blocks, it is faster than both bypasses all the same.
    of: {points: 20000000, method: read-bypass}
    against: {method: both-bypass}
    direction: lower
  - id: not-when-large
    says: With larger blocks, it is slower.
    of: {points: [80000000, 320000000], method: read-bypass}
    against: {method: both-bypass}
    direction: higher
  - id: dynamic-gains
    says: At every size, dynamic cuts the time by the paper's 33%.
    of: {method: dynamic}
    against: {method: memory-and-disk}
    change: -33%
  - id: disk-only-never-wins
    says: At every size, disk-only takes at least 97% of the baseline's time.
    of: {method: disk-only}
    against: {method: memory-and-disk}
    at-least: 97%

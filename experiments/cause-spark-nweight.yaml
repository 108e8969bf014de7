name: cause-spark-nweight
title: The methods for NWeight on GraphX, with blocks nearer the paper's in size
on-request: true
notes:
  - At the quick profile each of the 8 partitions has 31,250 edges. The paper's 64 would have 78,125, and those of cache-fig7 have 488.
  - Both bypasses stand for dynamic, which with few blocks would never get its 100 drops.
workload: nweight
params: {backend: spark, records: objects, edges: 40000000, partitions: 8, memory: 60%, tasks: 2}
sweep:
  method: [memory-and-disk, disk-only, both-bypass]
show:
  - {bars: sec/op, x: method}
  - table: [sec/op, read-back-sec/op, gc-sec/op, drops/op, disk-B/op]
claims:
  - id: gain
    says: With large blocks, both bypasses cut the time by the paper's 26%.
    of: {method: both-bypass}
    against: {method: memory-and-disk}
    change: -26%
    expect: {spark: not-reproduced}
    because:
      spark: Both bypasses are slower, and the collector pauses longer. Cause unknown.
  - id: disk-only-slow
    says: With large blocks, disk-only is far slower than the baseline.
    of: {method: disk-only}
    against: {method: memory-and-disk}
    at-least: 1.5
    expect: {spark: not-reproduced}
    because:
      spark: Cause unknown.

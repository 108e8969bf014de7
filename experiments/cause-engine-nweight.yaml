name: cause-engine-nweight
title: The methods for NWeight, with the engine's reservations and its disk changed one at a time
on-request: true
workload: nweight
params: {memory: 60%, tasks: 1}
cases:
  - {reserve: stepwise, disk: direct}
  - {reserve: exact, disk: direct}
  - {reserve: stepwise, disk: buffered}
sweep:
  method: [memory-and-disk, disk-only, write-bypass, both-bypass]
show:
  - table: [sec/op, write-drops/op, read-drops/op, disk-B/op]
claims:
  - id: no-read-evicts
    says: Under write bypass no read evicts anything, so read bypass has nothing left to prevent.
    metric: read-drops/op
    of: {method: write-bypass}
    equals: 0
  - id: same-bytes
    says: Both bypasses move as many disk bytes as write bypass alone.
    metric: disk-B/op
    of: {method: both-bypass}
    against: {method: write-bypass}
    direction: tie
  - id: gain-on-the-disk
    says: With direct I/O, both bypasses are faster than the baseline.
    of: {disk: direct, method: both-bypass}
    against: {method: memory-and-disk}
    direction: lower
  - id: gain-goes-in-the-page-cache
    says: Through the page cache, they save at most a tenth.
    of: {disk: buffered, method: both-bypass}
    against: {method: memory-and-disk}
    at-least: 0.9

name: cause-spark-records
title: The gains of dynamic and disk-only for KMeans, when a cached block is not a heap of objects
on-request: true
notes:
  - Serialised storage keeps MLlib's job, and caches its points as bytes. Its memory is 48% of that smaller size.
  - Arrays are our own job, with one record a partition and Spark tuned for that, as on the engine.
workload: kmeans
params: {backend: spark, jvm: warm, memory: 48%, tasks: 2}
cases:
  - {records: objects, storage: serialized, method: memory-and-disk}
  - {records: objects, storage: serialized, method: dynamic}
  - {records: arrays, method: memory-and-disk}
  - {records: arrays, method: dynamic}
  - {records: arrays, method: disk-only}
show:
  - {bars: sec/op, x: records, series: method}
  - table: [sec/op, read-back-sec/op, gc-sec/op, drops/op, disk-B/op]
claims:
  - id: gain-goes-when-serialised
    says: With the points cached as bytes, dynamic saves at most 15%.
    of: {records: objects, storage: serialized, method: dynamic}
    against: {method: memory-and-disk}
    at-least: 0.85
  - id: gain-goes-with-arrays
    says: With arrays, dynamic saves at most 15%.
    of: {records: arrays, method: dynamic}
    against: {method: memory-and-disk}
    at-least: 0.85
  - id: disk-only-gain-goes-with-arrays
    says: With arrays, disk-only saves at most 15%.
    of: {records: arrays, method: disk-only}
    against: {method: memory-and-disk}
    at-least: 0.85

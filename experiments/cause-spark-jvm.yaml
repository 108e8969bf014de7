name: cause-spark-jvm
title: Dynamic's gain for MLlib's KMeans, in a new JVM and in a warm one
on-request: true
workload: kmeans
params: {backend: spark, records: objects, memory: 48%, tasks: 2}
sweep:
  jvm: [fresh, warm]
  method: [memory-and-disk, dynamic]
show:
  - {bars: sec/op, x: jvm, series: method}
claims:
  - id: compiling-is-most
    says: Under dynamic, the job takes at most half as long in a warm JVM.
    of: {jvm: warm, method: dynamic}
    against: {jvm: fresh}
    at-most: 0.5
  - id: diluted-gain
    says: In a new JVM, where both methods pay for compiling, dynamic cuts the time by the paper's 33%.
    of: {jvm: fresh, method: dynamic}
    against: {method: memory-and-disk}
    change: -33%

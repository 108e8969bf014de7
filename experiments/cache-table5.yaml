name: cache-table5
title: What dynamic chose, beside the best fixed method
source: {paper: cache, item: Table 5}
notes:
  - "The paper's rule, by the read share of drops: from 70%, read bypass; from 20%, both bypasses; with no drops, no change."
  - Below 20% its table changes nothing, but its text turns write bypass on. The engine follows the text.
  - A method counts as the fastest if no other beats it by over 10%. Disk bytes are compared exactly.
params: {tasks: 1}
cases:
  - {workload: kmeans, memory: 48%}
  - {workload: bayes, memory: 40%}
  - {workload: nweight, memory: 60%}
  - {workload: pagerank, memory: 60%}
sweep:
  method: [memory-and-disk, disk-only, write-bypass, read-bypass, both-bypass, dynamic]
show:
  - choices: [sec/op, disk-B/op]
  - {bars: sec/op, x: workload, series: method, relative-to: {method: memory-and-disk}}
  - {bars: disk-B/op, x: workload, series: method, relative-to: {method: memory-and-disk}}
claims:
  - id: kmeans-best-time
    says: Read bypass is the fastest fixed method for KMeans, or within 10% of it.
    paper: read bypass best
    of: {workload: kmeans, method: read-bypass}
    against: &fixed {method: [memory-and-disk, disk-only, write-bypass, read-bypass, both-bypass]}
    direction: not-higher
    because: >
      The small norms and costs evict large blocks of points as they are written, and read bypass never lets those
      back. Both bypasses keep the points in memory.
  - id: kmeans-best-bytes
    says: Read bypass moves the fewest disk bytes for KMeans.
    paper: read bypass best
    metric: disk-B/op
    of: {workload: kmeans, method: read-bypass}
    against: *fixed
    at-most: 1
    expect: not-reproduced
    because: >
      The small norms and costs evict large blocks of points as they are written, and read bypass never lets those
      back. Both bypasses keep the points in memory.
  - id: bayes-best-time
    says: Read bypass is the fastest fixed method for Bayes, or within 10% of it.
    paper: read bypass best
    of: {workload: bayes, method: read-bypass}
    against: *fixed
    direction: not-higher
  - id: bayes-best-bytes
    says: Read bypass moves the fewest disk bytes for Bayes.
    paper: read bypass best
    metric: disk-B/op
    of: {workload: bayes, method: read-bypass}
    against: *fixed
    at-most: 1
  - id: nweight-best-time
    says: Both bypasses together are the fastest fixed method for NWeight, or within 10% of it.
    paper: both best
    of: {workload: nweight, method: both-bypass}
    against: *fixed
    direction: not-higher
  - id: nweight-best-bytes
    says: Both bypasses together move the fewest disk bytes for NWeight.
    paper: both best
    metric: disk-B/op
    of: {workload: nweight, method: both-bypass}
    against: *fixed
    at-most: 1
  - id: pagerank-best-time
    says: The baseline is the fastest method for PageRank, or within 10% of it.
    paper: baseline best
    of: {workload: pagerank, method: memory-and-disk}
    against: *fixed
    direction: not-higher
  - id: pagerank-best-bytes
    says: The baseline moves the fewest disk bytes for PageRank.
    paper: baseline best
    metric: disk-B/op
    of: {workload: pagerank, method: memory-and-disk}
    against: *fixed
    at-most: 1

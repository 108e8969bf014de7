name: cache-table5
title: What dynamic chose, beside the best fixed method
source: {paper: cache, item: Table 5}
notes:
  - "The paper's rule, by the read share of drops: from 70%, read bypass; from 20%, both bypasses; with no drops, no change."
  - Below 20% its table changes nothing, but its text turns write bypass on. The engine follows the text.
  - A tie is not "fastest". The exception is PageRank, on which no bypass can act, so there the baseline may tie.
params: {tasks: 1, reserve: stepwise, records: objects}
cases:
  - {workload: kmeans, memory: 48%}
  - {workload: bayes, memory: 40%}
  - {workload: nweight, memory: 60%}
  - {workload: pagerank, memory: 60%}
sweep:
  method: [memory-and-disk, disk-only, write-bypass, read-bypass, both-bypass, dynamic]
vary: {partitions: [16, 32, 80, 128]}
profiles:
  quick: {partitions: []}
  smoke: {partitions: []}
  spark: {tasks: 2, partitions: []}
show:
  - choices: [sec/op, disk-B/op]
  - {bars: sec/op, x: workload, series: method, relative-to: {method: memory-and-disk}}
  - {bars: disk-B/op, x: workload, series: method, relative-to: {method: memory-and-disk}}
findings:
  - {id: C12, says: The method that the read share selects is the fastest., paper: fastest}
claims:
  - id: the-share-selects-the-fastest
    finding: C12
    says: The method that the baseline's read share selects is faster than every other fixed method.
    paper: fastest
    of: {workload: [kmeans, bayes, nweight]}
    against: &fixed {method: [memory-and-disk, disk-only, write-bypass, read-bypass, both-bypass]}
    select:
      by: read-drop-share
      at: {method: memory-and-disk}
      bands:
        - {at-least: 70%, of: {method: read-bypass}}
        - {at-least: 20%, of: {method: both-bypass}}
        - {of: {method: memory-and-disk}}
    direction: lower
    expect: not-reproduced
    because: Cause unknown.
  - id: kmeans-best-time
    says: Read bypass is the fastest fixed method for KMeans.
    paper: read bypass best
    of: {workload: kmeans, method: read-bypass}
    against: *fixed
    direction: lower
  - id: kmeans-best-bytes
    kind: proxy
    finding: C12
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
    says: Read bypass is the fastest fixed method for Bayes.
    paper: read bypass best
    of: {workload: bayes, method: read-bypass}
    against: *fixed
    direction: lower
  - id: bayes-best-bytes
    kind: proxy
    finding: C12
    says: Read bypass moves the fewest disk bytes for Bayes.
    paper: read bypass best
    metric: disk-B/op
    of: {workload: bayes, method: read-bypass}
    against: *fixed
    at-most: 1
  - id: nweight-best-time
    says: Both bypasses together are the fastest fixed method for NWeight.
    paper: both best
    of: {workload: nweight, method: both-bypass}
    against: *fixed
    direction: lower
    expect: not-reproduced
    because: Under write bypass no read evicts anything, so read bypass has nothing left to prevent, and the two tie.
    shown-by: cause-engine-nweight
  - id: nweight-best-bytes
    kind: proxy
    finding: C12
    says: Both bypasses together move the fewest disk bytes for NWeight.
    paper: both best
    metric: disk-B/op
    of: {workload: nweight, method: both-bypass}
    against: *fixed
    at-most: 1
  - id: pagerank-best-time
    finding: C12
    says: The baseline is the fastest method for PageRank, or within 10% of it.
    paper: baseline best
    of: {workload: pagerank, method: memory-and-disk}
    against: *fixed
    direction: not-higher
  - id: pagerank-best-bytes
    kind: proxy
    finding: C12
    says: The baseline moves the fewest disk bytes for PageRank.
    paper: baseline best
    metric: disk-B/op
    of: {workload: pagerank, method: memory-and-disk}
    against: *fixed
    at-most: 1

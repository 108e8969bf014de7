name: speed-memory
title: Peak memory under a storage limit
on-request: true
notes:
  - The limits are in bytes, which no profile scales, so only the paper profile tests these claims. Each is under half of what its workload caches there.
params: {tasks: 1, method: memory-and-disk}
cases:
  - {workload: kmeans, memory: 1.6GB}
  - {workload: bayes, memory: 1.6GB}
  - {workload: nweight, memory: 1GB}
  - {workload: pagerank, memory: 30MB}
show:
  - table: [peak-rss-B/op, sec/op, shuffle-B/op]
claims:
  - id: near-the-limit
    says: KMeans and Bayes stay within 1.15 times the limit plus 200 MB.
    metric: peak-rss-B/op
    of: {workload: [kmeans, bayes]}
    at-most: 2040000000
  - id: nweight-shuffles-in-1gb
    says: NWeight stays within the limit plus 1 GB.
    metric: peak-rss-B/op
    of: {workload: nweight}
    at-most: 2000000000
  - id: pagerank-shuffles-in-1gb
    says: PageRank stays within the limit plus 1 GB.
    metric: peak-rss-B/op
    of: {workload: pagerank}
    at-most: 1030000000

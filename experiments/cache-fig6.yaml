name: cache-fig6
title: The data flow of KMeans and NWeight
source: {paper: cache, item: Figure 6}
notes:
  - The paper gives a diagram and no counts. We take "only reads" as five reads a write or more, and "about equally" as within a factor of two.
params: {method: memory-and-disk, tasks: 1}
cases:
  - {workload: kmeans, memory: 48%}
  - {workload: nweight, memory: 60%}
show:
  - dataflow: lineage
claims:
  - id: kmeans-mostly-reads
    says: KMeans writes its cached data once, and then only reads it.
    paper: mostly reads
    metric: reads-per-write
    of: {workload: kmeans}
    at-least: 5
  - id: nweight-balanced
    says: NWeight writes and reads cached data about equally.
    paper: about 1
    metric: reads-per-write
    of: {workload: nweight}
    at-least: 0.5
    at-most: 2

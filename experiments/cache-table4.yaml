name: cache-table4
title: The baseline's write and read drops
source: {paper: cache, item: Table 4}
notes:
  - The paper gives no partition counts, and drops grow with them. We assume 80 for KMeans, 32 for Bayes and 64 for NWeight.
  - So each claim is the workload's band in Table 5, and not the count itself.
params: {method: memory-and-disk, tasks: 1}
cases:
  - {workload: kmeans, memory: 48%}
  - {workload: bayes, memory: 40%}
  - {workload: nweight, memory: 60%}
show:
  - facts:
      - {label: KMeans write drops, paper: 40, here: write-drops/op, where: {workload: kmeans}}
      - {label: KMeans read drops, paper: 3659, here: read-drops/op, where: {workload: kmeans}}
      - {label: Bayes write drops, paper: 14, here: write-drops/op, where: {workload: bayes}}
      - {label: Bayes read drops, paper: 48, here: read-drops/op, where: {workload: bayes}}
      - {label: NWeight write drops, paper: 171, here: write-drops/op, where: {workload: nweight}}
      - {label: NWeight read drops, paper: 96, here: read-drops/op, where: {workload: nweight}}
  - title: The cache's disk traffic beside the kernel's count
    table: [read-drop-share, disk-read-B/op, input-B/op, shuffle-B/op, os-read-B/op, disk-write-B/op, os-write-B/op]
claims:
  - id: kmeans-band
    says: Reads cause 70% or more of KMeans's drops (3,659 of 3,699).
    metric: read-drop-share
    of: {workload: kmeans}
    at-least: 70%
  - id: bayes-band
    says: Reads cause 70% or more of Bayes's drops (48 of 62).
    metric: read-drop-share
    of: {workload: bayes}
    at-least: 70%
    expect: not-reproduced
    because: >
      Reads cause most of the drops, as in the paper, but the share falls just short of the band. With so few drops,
      one or two more would move it across.
  - id: nweight-band
    says: Reads cause between 20% and 70% of NWeight's drops (96 of 267).
    paper: 20% to 70%
    metric: read-drop-share
    of: {workload: nweight}
    at-least: 20%
    below: 70%

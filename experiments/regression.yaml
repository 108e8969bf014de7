name: regression
title: What compare, history and bisect measure by default
on-request: true
notes:
  - One task makes the cache's counts exact, so any rise in them fails a comparison.
  - Each method runs on a workload that makes it act, since the whole cross would leave no time for confirming.
params: {tasks: 1}
cases:
  - {workload: kmeans, memory: 48%, method: memory-and-disk}
  - {workload: kmeans, memory: 48%, method: dynamic}
  - {workload: kmeans, memory: 48%, method: memory-only}
  - {workload: bayes, memory: 40%, method: memory-and-disk}
  - {workload: bayes, memory: 40%, method: score}
  - {workload: bayes, memory: 40%, method: disk-only}
  - {workload: nweight, memory: 60%, method: memory-and-disk}
  - {workload: nweight, memory: 60%, method: dynamic}
  - {workload: pagerank, memory: 60%, method: memory-and-disk}
  - {workload: sum, device: none}
  - {workload: sum, device: cpu}
  - {workload: sort, device: cpu}
show:
  - table: [sec/op, drops/op, recomputes/op, disk-B/op, collects/op]

name: speed-tasks
title: Two tasks against one, in the jobs that shuffle most
on-request: true
notes:
  - Both jobs are at a quarter of the paper's size, with memory enough for all that they cache.
  - With one task, the second core still serves the disk and the garbage collector.
cases:
  - {workload: nweight, edges: 1250000}
  - {workload: pagerank, pages: 125000}
sweep:
  tasks: [1, 2]
show:
  - table: [sec/op, cpu-sec/op, shuffle-B/op]
claims:
  - id: nweight
    says: On NWeight, two tasks are 1.7 times as fast as one.
    of: {workload: nweight, tasks: 2}
    against: {tasks: 1}
    at-most: 0.588
    expect: not-reproduced
    because: &missed The target is missed on two cores, with the cause unknown. See docs/speed.md.
  - id: pagerank
    says: On PageRank, two tasks are 1.7 times as fast as one.
    of: {workload: pagerank, tasks: 2}
    against: {tasks: 1}
    at-most: 0.588
    expect: not-reproduced
    because: *missed

name: cache-fig10
title: Dynamic against the baseline on four workloads
source: {paper: cache, item: Figure 10}
notes:
  - We assume 80 partitions for KMeans, 32 for Bayes and PageRank, and 64 for NWeight, whose storage size the paper leaves out.
  - cache-table5 sets the method that dynamic ends on beside the fastest fixed one.
  - At smoke, NWeight's drops are unlike those at quick and larger sizes, so its claims are left out.
params: {tasks: 1, reserve: stepwise, records: objects}
cases:
  - {workload: kmeans, memory: 48%}
  - {workload: bayes, memory: 40%}
  - {workload: nweight, memory: 60%}
  - {workload: pagerank, memory: 60%}
sweep:
  method: [memory-and-disk, dynamic]
vary: {partitions: [16, 32, 80, 128]}
profiles:
  quick: {partitions: [32, 128]}
  smoke: {workload: [kmeans, bayes, pagerank], partitions: []}
  spark: {tasks: 2, partitions: []}
show:
  - {bars: sec/op, x: workload, series: method, relative-to: {method: memory-and-disk}}
  - {bars: disk-B/op, x: workload, series: method, relative-to: {method: memory-and-disk}}
  - table: [sec/op, write-drops/op, read-drops/op, switches/op, disk-B/op]
findings:
  - {id: C15, says: Dynamic cuts KMeans's time., paper: -33%, headline: true}
  - {id: C16, says: Dynamic cuts Bayes's time., paper: -28%, headline: true}
  - {id: C17, says: Dynamic cuts NWeight's time., paper: -26%, headline: true}
  - {id: C18, says: "PageRank has no drop or switch, and loses no time.", paper: no change}
claims:
  - id: kmeans-faster
    finding: C15
    says: Dynamic cuts the run time of KMeans by 33%.
    of: {workload: kmeans, method: dynamic}
    against: {method: memory-and-disk}
    change: -33%
    expect: {spark: partly}
    because:
      engine: >
        Disk reads take two thirds of the baseline's time, and dynamic spares many. Through the page cache, about half
        of the gain is left.
      spark: >
        The gain is from not building blocks in memory again, and is still about a half with blocks of the paper's
        size. Why the paper's was smaller: cause unknown.
    shown-by: {engine: cause-engine-disk, spark: cause-spark-blocks}
  - id: kmeans-fewer-bytes
    kind: proxy
    finding: C15
    says: Dynamic moves fewer disk bytes for KMeans.
    metric: disk-B/op
    of: {workload: kmeans, method: dynamic}
    against: {method: memory-and-disk}
    direction: lower
  - id: kmeans-ends-on
    says: KMeans ends on read bypass.
    of: {workload: kmeans, method: dynamic}
    ends-on: read-bypass
    expect: {engine: not-reproduced, spark: not-reproduced}
    because:
      engine: >
        It depends on the partition count. At our 80, late write drops turn write bypass on too, and at 40 or fewer
        they do not.
      spark: >
        Spark's first reservation of 1 MiB is larger than our blocks. With it shrunk like the data, and 40 partitions,
        read bypass alone turns on.
    shown-by: {engine: cause-engine-reserve, spark: cause-spark-reservation}
  - id: bayes-faster
    finding: C16
    says: Dynamic cuts the run time of Bayes by 28%.
    of: {workload: bayes, method: dynamic}
    against: {method: memory-and-disk}
    change: -28%
    expect: {engine: not-reproduced, spark: not-reproduced}
    because:
      engine: >
        Bayes makes 79 drops, and dynamic waits for 100; the paper's own 62 are too few as well. A window of 10 makes
        it switch, but shows no gain. The rest: cause unknown.
      spark: >
        Bayes makes about 72 drops, so dynamic never switches. With a window of 10 it does, and saves about a tenth.
        The rest: cause unknown.
    shown-by: {engine: cause-engine-window, spark: cause-spark-window}
  - id: bayes-fewer-bytes
    kind: proxy
    finding: C16
    says: Dynamic moves fewer disk bytes for Bayes.
    metric: disk-B/op
    of: {workload: bayes, method: dynamic}
    against: {method: memory-and-disk}
    direction: lower
    expect: not-reproduced
    because: Bayes makes 79 drops, and dynamic waits for 100. The paper's own count, 62, is short too.
    shown-by: cause-engine-window
  - id: bayes-ends-on
    says: Bayes ends on read bypass.
    of: {workload: bayes, method: dynamic}
    ends-on: read-bypass
    expect: not-reproduced
    because: Bayes makes 79 drops, and dynamic waits for 100. The paper's own count, 62, is short too.
    shown-by: cause-engine-window
  - id: nweight-faster
    finding: C17
    says: Dynamic cuts the run time of NWeight by 26%.
    of: {workload: nweight, method: dynamic}
    against: {method: memory-and-disk}
    change: -26%
    expect: {engine: not-reproduced, spark: not-reproduced}
    because:
      engine: >
        NWeight makes 96 drops, and dynamic waits for 100. With a window of 10 it gains about a tenth. The rest: cause
        unknown.
      spark: >
        Reading blocks back is under a tenth of NWeight's time, so there is little to save, and larger blocks bring no
        gain either. Why the paper saved more: cause unknown.
    shown-by: {engine: cause-engine-window, spark: cause-spark-nweight}
  - id: nweight-fewer-bytes
    kind: proxy
    finding: C17
    says: Dynamic moves fewer disk bytes for NWeight.
    metric: disk-B/op
    of: {workload: nweight, method: dynamic}
    against: {method: memory-and-disk}
    direction: lower
    expect: not-reproduced
    because: NWeight makes 96 drops, and dynamic waits for 100.
    shown-by: cause-engine-window
  - id: nweight-ends-on
    says: NWeight ends on both bypasses.
    of: {workload: nweight, method: dynamic}
    ends-on: both-bypass
    expect: not-reproduced
    because: >
      At our 64 partitions NWeight makes 96 drops, so dynamic never switches. At 80 or 128 it switches as the paper
      says.
    shown-by: cause-engine-reserve
  - id: pagerank-no-drops
    finding: C18
    says: PageRank caches one dataset, so it has no drops.
    metric: drops/op
    of: {workload: pagerank}
    equals: 0
  - id: pagerank-no-switch
    finding: C18
    says: Dynamic does not switch for PageRank.
    of: {workload: pagerank, method: dynamic}
    switches: none
  - id: pagerank-same-time
    finding: C18
    says: Dynamic costs PageRank no time.
    of: {workload: pagerank, method: dynamic}
    against: {method: memory-and-disk}
    direction: not-higher
  - id: pagerank-same-bytes
    kind: proxy
    finding: C18
    says: Dynamic costs PageRank no disk bytes.
    metric: disk-B/op
    of: {workload: pagerank, method: dynamic}
    against: {method: memory-and-disk}
    direction: tie

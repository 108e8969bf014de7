name: versus-spark
title: Every workload on the engine and on Spark
on-request: true
notes:
  - Both backends read the same files, use every core, and have memory enough for all that they cache.
  - Sum and sort are the fifth call in a row on cached data, with ordinary operators. Spark runs them both as RDDs and as DataFrames.
  - A KMeans pass is the fifth Lloyd pass in a row over cached points.
  - Peak memory is the process's, so Spark's includes the JVM and whatever garbage its heap has room for.
cases:
  - {workload: kmeans}
  - {workload: bayes}
  - {workload: nweight}
  - {workload: pagerank}
  - {workload: sum, device: none, call: 5}
  - {workload: sort, device: none, call: 5}
  - {workload: kmeans-pass, k: 10, dimensions: 20, call: 5}
  - {workload: kmeans-pass, k: 100, dimensions: 20, call: 5}
  - {workload: kmeans-pass, k: 10, dimensions: 100, points: 4000000, call: 5}
sweep:
  backend: [engine, spark]
  api: [rdd, dataframe]
show:
  - {bars: sec/op, x: workload, series: backend, where: {workload: [kmeans, bayes, nweight, pagerank, sum, sort]}}
  - {bars: peak-rss-B/op, x: workload, series: backend, where: {workload: [kmeans, bayes, nweight, pagerank, sum, sort]}}
  - table: [sec/op, peak-rss-B/op]

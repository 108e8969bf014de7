name: cache-table1
title: The paper's machine beside this one
source: {paper: cache, item: Table 1}
notes:
  - The paper ran one master and one worker. The engine runs in one process.
show:
  - facts:
      - {label: CPU, paper: Core i5 at 3.2 GHz, here: host-cpu}
      - {label: Cores, paper: 4, here: host-cores}
      - {label: Memory, paper: "16 GB (Spark 4.2 GB, storage 2.4 GB)", here: host-memory}
      - {label: Disk, paper: 1 TB hard disk, here: host-disk}
      - {label: System, paper: Ubuntu 14.04, here: host-os}
      - {label: Engine, paper: Spark 2.0.1 on HDFS 2.7.3, here: engine}

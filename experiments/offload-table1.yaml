name: offload-table1
title: The paper's card and host beside this machine
source: {paper: offload, item: Table 1}
show:
  - facts:
      - {label: Card, paper: GeForce GTX 780 Ti, here: gpu-name}
      - {label: CUDA cores, paper: "2,880", here: gpu-cores}
      - {label: Core clock, paper: 875 MHz, here: gpu-clock}
      - {label: Memory clock, paper: 7.0 Gbps, here: gpu-memory-clock}
      - {label: Memory bus, paper: 384 bits, here: gpu-bus}
      - {label: Memory bandwidth, paper: 336 GB/s, here: gpu-bandwidth}
      - {label: Card memory, paper: 3 GB, here: gpu-memory}
      - {label: CUDA or driver, paper: CUDA 7.5, here: gpu-driver}
      - {label: CPU, paper: Xeon E5-1620 v2 at 3.7 GHz, here: host-cpu}
      - {label: Cores, paper: 4, here: host-cores}
      - {label: Memory, paper: 128 GB (30 GB of Java heap), here: host-memory}
      - {label: System, paper: CentOS 6.7, here: host-os}
      - {label: Engine, paper: Spark 1.1.1, here: engine}

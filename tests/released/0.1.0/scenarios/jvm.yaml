faultlab: 1
name: jvm
plugin: jvm-ergonomics
params: {main_class: ParallelSum, args: []}
jdk: "17"
jvm_args: [-XX:MaxRAMPercentage=60.0]
affects: ">=11 <21"
requires:
  jdk: 8+
  jvm_flags: [UseSerialGC]
  files: {/bin/sh: sudo apt-get install dash}
container: {node_cpus: 36, cpu_request: 2, memory_limit: 1Gi, proc_cgroups: host, user: "65534:65534"}
arms:
  baseline: {}
  pinned: {jdk: "21", jvm_args: [-XX:+UseSerialGC], container: {cpus: 0-1}}
  large-host: {optional: true, requires: {cgroup: v2, numa_nodes: 2}}

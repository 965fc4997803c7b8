faultlab: 1
name: neighbors
plugin: command
params: {argv: [sleep, "1"]}
container:
  disk: {size: 64Mi, iops: 1000, bandwidth: 20Mi}
arms:
  baseline: {}
  fault:
    neighbors:
      disk: {tool: fio, options: {rw: randrw, bs: 4k, iodepth: 8}, start: 100ms, duration: 500ms}
      cpu: &spinner
        tool: stress-ng
        options: {cpu: 2, cpu-load: 50}
        container: {cpu_request: 500m, cpu_limit: 1}
      memory:
        <<: *spinner
        options: {vm: 1, vm-bytes: 32Mi}
expect:
  - {metric: disk.iops, arm: fault, at_least: 100}

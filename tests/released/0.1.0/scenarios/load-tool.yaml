faultlab: 1
name: load-tool
plugin: service
params:
  argv: [./serve]
  ready: {log: listening}
  load: {argv: [./press, "http://127.0.0.1:${PORT}/"]}
metrics:
  p99: {unit: seconds, better: lower, tolerance: 15%, json_pointer: /latency/p99, scale: 0.001}
expect:
  - {metric: p99, at_most: 1s}

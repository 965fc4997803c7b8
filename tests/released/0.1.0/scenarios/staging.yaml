faultlab: 1
name: staging
plugin: service
params:
  ready: {url: "http://127.0.0.1:8080/health"}
  load: {url: "http://127.0.0.1:8080/cart", duration: 20s}
arms:
  unit: {target: {unit: checkout.service, cpu_limit: 200m}}
  pod: {target: {pod: shop/checkout-*, memory_limit: 256Mi}}
  cgroup: {target: {cgroup: /shop.slice, cpu_request: 100m}}
  process:
    target: {pid: 4242, pids_limit: 50}
    neighbors:
      disk: {tool: fio, dir: /var/tmp}
abort_if:
  - {metric: error_rate, above: 0.2, for: 2s}
  - {metric: target.throttling, above: 90%}
  - {metric: host.free_disk, below: 10Gi}

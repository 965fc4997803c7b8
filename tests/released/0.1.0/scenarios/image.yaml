faultlab: 1
name: image
plugin: service
params:
  ready: {url: /health}
  load: {url: /products}
container:
  image: registry.example.com/shop:1.4
  args: [--verbose]
  env: {SERVER_PORT: "${PORT}"}
  disk: {size: 64Mi}
  mounts:
    - {source: ., target: /etc/shop, ro: true}
    - {type: tmpfs, target: /tmp, size: 16Mi, noexec: true}
    - {type: disk, target: /data}
arms:
  baseline: {}
  unpacked:
    params: {argv: [/bin/serve]}
    container: {image: null, args: null, rootfs: root}

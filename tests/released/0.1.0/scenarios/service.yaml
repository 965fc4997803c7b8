faultlab: 1
name: service
plugin: service
params:
  argv: [java, "-Dserver.port=${PORT}", -jar, shop.jar]
  ready: {url: /health, headers: {Accept: text/plain}, port: "${PORT}", log: Started, timeout: 30s}
  warmup: 2s
  load:
    rate: 50
    duration: 5s
    request_timeout: 2s
    max_lag: 1s
    expect_status: 200-204, 404
    headers: {Authorization: "Bearer ${env:TOKEN}"}
    requests:
      - {url: /products, name: products, weight: 3}
      - {url: /cart, name: cart, method: POST, body: "{}", expect_status: 201}
  stop: {signal: INT, grace: 5s}
  spike: 200ms
  dumps: 2
  dump_interval: 1s
expect:
  - {metric: latency_p99.cart, at_most: 250ms}

faultlab: 1
name: dependencies
plugin: command
params: {argv: [./query, "${PORT:db}"]}
dependencies:
  db:
    image: registry.example.com/db:16
    lifetime: scenario
    container: {args: [--port, "${PORT:db}"], memory_limit: 256Mi, env: {PASSWORD: "${env:TOKEN}"}}
    ready: {argv: [db-ready], timeout: 2m}
  cache:
    argv: [./cache, "${PORT}"]
    ready: {log: Ready, port: "${PORT:cache}"}
before_trial:
  - {in: db, argv: [db-reset], env: {QUIET: "1"}, timeout: 1m}
  - [./fill-cache]
after_trial: [./collect]
arms:
  baseline: {}
  paused: {dependencies: {db: {fault: {action: pause, start: 1s, duration: 2s}}}}
  killed: {dependencies: {cache: {fault: {action: kill}}}}
  limited: {dependencies: {db: {fault: {action: limit, cpu_limit: 100m}}}}

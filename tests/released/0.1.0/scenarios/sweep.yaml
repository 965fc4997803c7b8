faultlab: 1
name: sweep
plugin: command
params:
  argv: [sh, -c, 'echo size $SIZE >>$FAULTLAB_METRICS']
sweep:
  container.env.SIZE: [1, 100]
expect:
  - {metric: size, at_most: 100}
trials: 2

faultlab: 1
name: syscalls
plugin: command
params: {argv: [sh, -c, 'cd /']}
arms:
  refused:
    container: {syscalls: {chdir: {errno: EPERM}}}
  slow:
    container: {syscalls: {chdir: {delay: 1ms, probability: 1}}}
expect:
  - {metric: exit_code, arm: refused, at_least: 1}
  - {metric: syscall_faults, arm: slow, at_least: 1}
trials: 1

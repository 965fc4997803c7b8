#!/usr/bin/env bats
# container.syscalls. In bash, `cd -P /` is exactly one chdir.
load helpers

# Usage: refuses RULES PHRASE...
refuses() {
    scenario bad "{container: {syscalls: $1}}"
    faultlab 2 validate bad.json
    says stderr bad.json: "${@:2}"
}

@test "a rule fails its calls, and arms patch it in any letter case" {
    script_scenario patched '{container: {syscalls: {ChDir: {errno: "eio"}}},
        arms: {fault: {}, other: {container: {syscalls: {CHDIR: {errno: 28, delay: "1ms"}}}},
            slow: {extends: "other", container: {syscalls: {chdir: {errno: null}}}},
            none: {container: {syscalls: {chdir: null}}}}}' <<'SCRIPT'
export LC_ALL=C
cd -P / 2>/dev/null
said=$(cd -P / 2>&1 && echo entered)
report said "${said##*: }"
SCRIPT
    run_lab 0 patched.json
    result_is 'entry.arms[].summary | [.said, .syscall_faults]' '["Input/output error", 2],
        ["No space left on device", 2], ["entered", 2], ["entered", 0]'
    result_is 'entry | .simulated, (.arms.fault, .arms.none | .trials[0].syscalls),
        .arms.none.settings.container.syscalls' \
        '["syscalls"], {chdir: {calls: 2, faults: 2}}, null, {}'
    row_is syscall_faults "2 2 2 0"
    says stdout "Simulated: syscalls. Faults are injected into chdir through"
    faultlab 0 run --dry-run patched.json
    says stdout "syscalls.chdir.errno eio" "Simulated: syscalls."
}

@test "faultlab's own calls before the program starts are neither failed nor counted" {
    scenario quiet '{container: {syscalls: (["sendmsg", "sendto", "write", "chdir", "execve",
        "getppid", "mount", "setuid"] | map({(.): {errno: "EPERM"}}) | add)}}'
    run_lab 5 quiet.json
    result_is 'metrics.exit_code, ([entry.arms[].trials[].syscalls[].calls] | length, add)' '0, 8, 0'
    run_lab 5 quiet.json --set 'params.argv=["no-such-program"]'
    says stdout 'cannot start "no-such-program"'

    # The loader's first call comes right after the exec, and is the workload's.
    scenario loader '{trials: 5, container: {syscalls: {openat: {errno: "EACCES"}}},
        expect: [{metric: "exit_code", equals: 127}]}'
    run_lab 0 loader.json
    result_is 'each("baseline"; "syscall_faults") | unique | length' 1
}

@test "a rule that never fired is an error, with the likely cure" {
    scenario idle '{container: {syscalls: {chdir: {errno: "EIO"}}}, expect: [
        {metric: "syscall_faults", equals: 0}]}' 'true'
    run_lab 5 idle.json
    says stdout "container.syscalls.chdir never fired" "strace"
    run_lab 5 idle.json --set 'container.syscalls={"openat": {"delay": 0}, "nanosleep": {"delay": 0}}'
    says stdout "container.syscalls.nanosleep never fired" "call clock_nanosleep in its place"
    run_lab 5 idle.json --set 'container.syscalls={"getcpu": {"errno": "EIO"}}'
    says stdout "vDSO"
    run_lab 5 idle.json --seed 1 --set params.argv.2='cd -P /; cd -P /' \
        --set container.syscalls.chdir.probability=1e-9
    says stdout "probability 1e-09 hit 0 of 2 calls"
    run_lab 4 idle.json --set 'container.syscalls={"waitpid": {"errno": "EIO"}}'
    says stdout "this architecture has no such call" wait4
}

@test "the recorded seed repeats the draws" {
    script_scenario chance '{trials: 2, arms: {fault: {}, again: {}},
        container: {syscalls: {chdir: {errno: "EIO", probability: "25%"}}}}' <<'SCRIPT'
for _ in {1..100}; do
    if cd -P /; then hits+=.; else hits+=x; fi
done 2>/dev/null
report hits "$hits"
SCRIPT
    local first
    run_lab 0 chance.json --seed 1
    first=$(jq -c '[.scenarios[0].arms.fault.trials[].metrics.hits]' out/result.json)
    result_is 'each("again"; "hits"), (each("fault"; "hits") | unique | length)' "$first, 2"
    result_is 'entry.arms.fault.trials[] | .syscalls.chdir.calls, (.metrics |
        .syscall_faults == (.hits | indices("x") | length), .syscall_faults > 10, .syscall_faults < 40)' \
        '100, true, true, true, 100, true, true, true'
    run_lab 0 chance.json --seed 2
    result_is 'each("fault"; "hits") == '"$first" false
    run_lab 0 chance.json --seed 1
    result_is 'each("fault"; "hits")' "$first"
}

# One after another, these delays would outlast the timeout.
@test "delays overlap" {
    scenario many '{timeout: "45s", container: {syscalls: {chdir: {delay: "500ms"}}}}' \
        'for _ in {1..100}; do cd -P / & done; wait'
    run_lab 0 many.json
    result_is metrics.syscall_faults 100
}

@test "a delayed call holds up neither other calls nor the end of the trial" {
    script_scenario held '{container: {syscalls: {chdir: {delay: "1h"}, umask: {delay: "1ms"}}}}' <<'SCRIPT'
{ cd -P /; report returned 1; } &
until [[ $(<"/proc/$!/stat") == *") S "* ]]; do sleep 0.01; done
umask 022
report overtaken 1
SCRIPT
    run_lab 0 held.json
    result_is 'metrics | .returned, .overtaken' 'null, 1'
    result_is 'entry.arms[].trials[].syscalls.chdir' '{calls: 1, faults: 1}'
}

@test "a flood of calls stops neither a timeout nor an abort" {
    script_scenario flood '{container: {syscalls: {chdir: {errno: "EIO"}}},
        expect: [{metric: "timed_out", equals: 1}]}' <<'SCRIPT'
for _ in {1..4}; do
    while :; do cd -P /; done 2>/dev/null &
done
cd -P / || : >flooding
wait
SCRIPT
    run_lab 0 flood.json --set "timeout=$(if is_guest; then echo 10s; else echo 1s; fi)"
    rm -r out flooding
    start_faultlab run -o out flood.json
    await test -e flooding
    kill -TERM "$PID"
    expect_exit 6
}

@test "rules share the listener with a simulated node" {
    script_scenario node '{container: {node_cpus: 1000}, arms: {
        other: {container: {syscalls: {chdir: {errno: "EIO"}}}},
        slow: {container: {syscalls: {sched_getaffinity: {delay: "5ms"}}}},
        denied: {container: {syscalls: {sched_getaffinity: {errno: "EPERM"}}}}}}' <<'SCRIPT'
cd -P /
said=$(taskset -cp $$) || said=refused
report said "cpus ${said##*: }"
SCRIPT
    run_lab 0 node.json
    result_is 'entry.arms[].summary | [.said, .syscall_faults > 0]' \
        '["cpus 0-999", true], ["cpus 0-999", true], ["cpus refused", true]'
    says stdout "Simulated: node_cpus." "injected into chdir and sched_getaffinity through"
}

@test "rules last through a shutdown, and spare preparation, helpers and neighbors" {
    scenario roles '{plugin: "every-role", params: {},
        container: {syscalls: {chdir: {errno: "EIO"}, execve: {delay: 0}}}}'
    run_lab 0 roles.json --plugin-dir "$STAGE/fixtures"
    result_is '(metrics | .helper, .stopping), entry.arms[].trials[].syscalls.chdir' \
        '0, 1, {calls: 2, faults: 2}'

    # stress-ng could not fork its worker under these rules.
    scenario noisy '{neighbors: {cpu: {tool: "stress-ng", options: {cpu: 1}}},
        container: {syscalls: {clone: {errno: "EPERM"}}}, expect: [{metric: "exit_code", at_least: 1}]}' \
        '(true); true'
    run_lab 0 noisy.json
    result_is 'metrics.syscall_faults' 1
}

@test "bad rules are refused, with the place and the cure" {
    refuses '{opnat: {errno: "EIO"}}' container.syscalls.opnat 'did you mean "openat"?'
    refuses '{"no such thing": null}' 'man 2 syscalls'
    refuses '{read: {errno: "EACESS"}}' container.syscalls.read.errno 'did you mean "EACCES"?'
    refuses '{read: {errno: 0}}' 'unknown errno "0"'
    refuses '{read: {probability: 0.5}}' container.syscalls.read 'give it "errno" or "delay"'
    refuses '{read: {errno: "EIO", probability: 25}}' '0.25 or "25%"'
    refuses '{read: {errno: "EIO", probability: 0}}' 'could never fire'
    refuses '{read: {errno: "EIO"}, READ: {delay: "1ms"}}' container.syscalls.READ 'keep only one'
    refuses '{read: "EIO"}' '{"errno": ...}'
    scenario emptied '{container: {syscalls: {read: {errno: "EIO"}}},
        arms: {fixed: {container: {syscalls: {read: {errno: null}}}}}}'
    faultlab 2 validate emptied.json
    says stderr 'in arm "fixed" this rule does nothing'
}

# bats test_tags=plain-only
@test "EPERM for clone3 stops a JVM from starting threads, and ENOSYS cures it" {
    [ "$(uname -m)" = x86_64 ] || skip "glibc may not use clone3 here"
    need_jdk 17
    code_in_doc shell/syscalls json >clone3.json
    run_lab 0 clone3.json --jdk "$JDK" --trials 1
    result_is 'entry.arms[].summary | [.exit_code, .syscall_faults > 0]' \
        '[0, false], [1, true], [0, true]'
    says out/clone3/fault/0-output.log "Failed to start thread" "pthread_create failed (EPERM)"
    says out/clone3/fixed/0-output.log 'version "17'
}

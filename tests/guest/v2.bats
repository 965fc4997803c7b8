#!/usr/bin/env bats
# What only the guest can show. Its clock means nothing, and -Xint spares it the JIT.
load ../e2e/helpers

readonly ROOT=/sys/fs/cgroup

setup_file() {
    [ ! -e /run/busybox ] || return 0
    echo "These tests change the whole machine; start them through tests/guest/run." >&2
    return 1
}

@test "the guest has cgroup v2 and four NUMA nodes" {
    faultlab 0 doctor --json
    json_is stdout '.host | .cgroup, .numa_nodes' '2, 4'
}

@test "on v2, the CPUs that a JVM sees depend on the weight formula" {
    need_jdk 17
    arms=$(jq -cn '[("quadratic 2", "quadratic 999m", "quadratic 1001m", "linear 1", "linear 2550m")
        | split(" ") | {(join("-")): {container: {weight_formula: .[0], cpu_request: .[1]}}}] | add')
    run_lab 0 cpu-shares --jdk "$JDK" --trials 1 --set expect=null --set "arms=$arms" \
        --set 'jvm_args=["-Xint"]' --set params.requests_per_connection=1
    result_is 'entry.arms[] | [.limits["cpu.weight"], (.summary | .cpus_seen, .event_loops)]' \
        '["174", 4, 4], ["100", 36, 36], ["101", 3, 4], ["39", 1, 4], ["100", 36, 36]'
}

@test "alone in its cgroup, it steps aside, and puts everything back even after kill -9" {
    echo +cpu +memory +pids >"$ROOT/cgroup.subtree_control"
    mkdir "$ROOT/own"
    launch_through sh -c "echo 0 >$ROOT/own/cgroup.procs && exec \"\$@\"" sh
    start_endless_run
    says "$ROOT/own/cgroup.subtree_control" memory
    kill -KILL "$PID"
    expect_exit 137
    await has_no_leftovers
    [ -z "$(cat "$ROOT/own/cgroup.subtree_control")" ]
    await rmdir "$ROOT/own"
}

@test "in a shared cgroup it is unsupported, and works beneath --cgroup-parent" {
    echo +cpu +memory +pids >"$ROOT/cgroup.subtree_control"
    mkdir "$ROOT/shared" "$ROOT/given"
    launch_through sh -c "echo 0 >$ROOT/shared/cgroup.procs && \"\$@\"; exit" sh
    script_scenario place '{}' <<'SCRIPT'
report cgroup "$(cat /proc/self/cgroup)"
SCRIPT
    run_lab 4 place.json
    says stdout "holds other processes" --cgroup-parent
    run_lab 0 place.json --cgroup-parent "$ROOT/given"
    result_is 'metrics | (.cgroup | startswith("0::/given/faultlab-")), has("cpu_pressure")' 'true, true'
    rmdir "$ROOT/shared" "$ROOT/given"
}

# A stand-in for systemd-run. Before 254 it refuses the option; from 258 it expands without it.
@test "in a shared cgroup under systemd, it starts again in a scope with its limits and arguments" {
    echo +cpu +cpuset +memory +pids >"$ROOT/cgroup.subtree_control"
    mkdir -p "$ROOT/session" /run/systemd/system bin
    cat >bin/systemd-run <<'SCRIPT'
#!/bin/bash
echo "$@" >systemd-run.arguments
expands=$((SYSTEMD_VERSION >= 258))
while (($#)); do
    case $1 in
    --unit=*) scope=/sys/fs/cgroup/${1#*=}.scope ;;
    --expand-environment=no) ((SYSTEMD_VERSION >= 254)) && expands=0 || exit 1 ;;
    --) break ;;
    esac
    shift
done
shift
((!expands)) || set -- "${@//\$\{*\}/}"
mkdir "$scope" && echo 0 >"$scope/cgroup.procs" && exec "$@"
SCRIPT
    chmod +x bin/systemd-run
    echo 1G >"$ROOT/session/memory.high"
    echo 1-2 >"$ROOT/session/cpuset.cpus"
    echo 150000 >"$ROOT/session/cpu.max"
    script_scenario place '{}' <<'SCRIPT'
report cgroup "$(cat /proc/self/cgroup)"
SCRIPT
    for version in 252 258; do
        launch_through env "PATH=$PWD/bin:$PATH" "SYSTEMD_VERSION=$version" \
            sh -c "echo 0 >$ROOT/session/cgroup.procs && \"\$@\"; exit" sh
        run_lab 0 place.json --set "title=\${KEPT}"
        result_is '(metrics.cgroup | startswith("0::/faultlab-scope-")), entry.scenario.title' \
            "true, \"\${KEPT}\""
    done
    says systemd-run.arguments MemoryHigh=1073741824 AllowedCPUs=1-2 CPUQuota=150.0%
    rmdir "$ROOT/session" /run/systemd/system
    await rmdir "$ROOT"/faultlab-scope-*
}

@test "a controller is disabled again, unless a sibling now uses it or the host has rebooted" {
    echo +cpu +memory +pids >"$ROOT/cgroup.subtree_control"
    mkdir -p "$ROOT/given/sibling"
    start_endless_run --cgroup-parent "$ROOT/given"
    echo 50 >"$ROOT/given/sibling/pids.max"
    kill "$PID"
    expect_exit 6
    [ "$(cat "$ROOT/given/cgroup.subtree_control" "$ROOT/given/sibling/pids.max")" = $'pids\n50' ]

    echo +cpu >"$ROOT/given/cgroup.subtree_control"
    jq -cn --arg path "$ROOT/given" '{faultlab_journal: 1, boot: "earlier"},
        {made: "controller", path: $path, detail: "cpu"}' >state/old.journal
    faultlab 0 clean
    says "$ROOT/given/cgroup.subtree_control" cpu
    rmdir "$ROOT/given/sibling" "$ROOT/given"
}

@test "the default journal folder goes only if faultlab made it" {
    scenario plain '{}'
    launch_through env -u FAULTLAB_STATE_DIR
    rm -rf /var/lib/faultlab
    run_lab 0 plain.json
    [ ! -e /var/lib/faultlab ]
    result_is metrics.io_write_bytes 0
    mkdir /var/lib/faultlab
    run_lab 0 plain.json
    rmdir /var/lib/faultlab
}

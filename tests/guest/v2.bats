#!/usr/bin/env bats
# Cgroup v2 without systemd.
load helpers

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
    place_scenario
    run_lab 4 place.json
    says stdout "holds other processes" --cgroup-parent
    run_lab 0 place.json --cgroup-parent "$ROOT/given"
    result_is 'metrics.cgroup | startswith("0::/given/faultlab-")' true
    run_lab 0 place.json --cgroup-parent /
    rmdir "$ROOT/shared" "$ROOT/given"
}

@test "the cpuset of --cgroup-parent is a limit above" {
    echo +cpu +cpuset +memory +pids >"$ROOT/cgroup.subtree_control"
    mkdir "$ROOT/given"
    echo 1 >"$ROOT/given/cpuset.cpus"
    scenario free '{}'
    scenario pinned '{container: {cpus: "0-1"}}'
    run_lab 4 free.json pinned.json --cgroup-parent /given
    says stdout "may use only 1 of this host's" "choose among 1,"
    rmdir "$ROOT/given"
}

@test "a normal user works beneath --cgroup-parent, from inside the cgroup that is theirs" {
    echo +cpu +memory +pids >"$ROOT/cgroup.subtree_control"
    mkdir -p "$ROOT/theirs/shell"
    chown -R tester "$ROOT/theirs" .
    place_scenario
    become=(setpriv --reuid=tester --regid=tester --clear-groups)
    launch_through "${become[@]}"
    run_lab 4 place.json --cgroup-parent /theirs
    says stdout "start faultlab inside the cgroup"
    launch_through sh -c "echo 0 >$ROOT/theirs/shell/cgroup.procs && \"\$@\"; exit" sh "${become[@]}"
    run_lab 0 place.json --cgroup-parent /theirs
    result_is 'metrics | .user, (.cgroup | startswith("0::/theirs/faultlab-"))' '"tester", true'
    rmdir "$ROOT/theirs/shell" "$ROOT/theirs"
}

@test "a JVM sees its limits even if the kernel leaves controllers out of /proc/cgroups" {
    sizes_scenario '{container: {memory_limit: "600Mi"}}'
    run_lab 0 sizes.json
    says out/sizes/baseline/0-output.log "Heap Max Capacity: 150M"
    if grep -q ^memory /proc/cgroups; then
        result_is entry.simulated '[]'
    else
        result_is entry.simulated '["proc_cgroups"]'
        run_lab 0 sizes.json --set container.proc_cgroups=host
        never_says out/sizes/baseline/0-output.log "Heap Max Capacity: 150M"
    fi
}

@test "the report says when a JDK cannot read cgroup v2" {
    fake_jdk old 11.0.15
    fake_jdk new 11.0.16
    scenario blind '{arms: {old: {jdk: "./old"}, new: {jdk: "./new"}}}'
    run_lab 0 blind.json
    result_is '[entry.notes[] | sub(",.*"; "")]' '["JDK 11.0.15 cannot read cgroup v2"]'
}

@test "of two runs that overlap, each with its own lock, the last disables the controllers that the first enabled" {
    echo +cpu +memory +pids >"$ROOT/cgroup.subtree_control"
    mkdir "$ROOT/given"
    start_endless_run --cgroup-parent /given
    first=$PID
    mv out first
    FAULTLAB_STATE_DIR=$PWD/other start_endless_run --cgroup-parent /given
    kill "$first"
    PID=$first expect_exit 6
    says "$ROOT/given/cgroup.subtree_control" cpu memory pids
    kill "$PID"
    expect_exit 6
    [ -z "$(cat "$ROOT/given/cgroup.subtree_control")" ]
    rmdir "$ROOT/given"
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
    echo 1 >"$ROOT/session/cpuset.cpus"
    echo 150000 >"$ROOT/session/cpu.max"
    place_scenario
    for version in 252 258; do
        launch_through env "PATH=$PWD/bin:$PATH" "SYSTEMD_VERSION=$version" \
            sh -c "echo 0 >$ROOT/session/cgroup.procs && \"\$@\"; exit" sh
        run_lab 0 place.json --set "title=\${KEPT}"
        result_is '(metrics.cgroup | startswith("0::/faultlab-scope-")), entry.scenario.title' \
            "true, \"\${KEPT}\""
    done
    says systemd-run.arguments MemoryHigh=1073741824 AllowedCPUs=1 CPUQuota=150.0%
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

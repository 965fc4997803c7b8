#!/usr/bin/env bats
# faultlab inside a runc or crun container, on cgroup v1 and v2.
load oci

# A shell shares the container's cgroup with faultlab.
launch_in_container() {
    launch_through in_container "$1" sh -c '"$@"; exit' sh
}

works_when_privileged() {
    need_runtime "$1"
    sizes_scenario '{container: {memory_limit: "600Mi", cpu_limit: "1", disk: {size: "32Mi", iops: 1000}}}'
    launch_in_container "privileged | $2"
    run_lab 0 sizes.json
    says out/sizes/baseline/0-output.log "1 available" "Heap Max Capacity: 150M"
}

# bats test_tags=core
@test "in a privileged runc container, a JVM sees its trial's limits" {
    works_when_privileged runc .
}

@test "likewise under crun, and in the host's cgroup namespace" {
    works_when_privileged crun '.linux.namespaces -= [{type: "cgroup"}]'
}

@test "in any other container, doctor names the missing option" {
    for name in runc crun; do
        need_runtime "$name"
        launch_in_container .
        faultlab 4 doctor --json
        json_is stdout '[.checks[] | select(.required and (.ok | not)) | .name, (.detail | contains("--privileged"))]' \
            '["cgroups", true, "namespaces", true]'
        says stdout "is mounted read-only" CAP_SYS_ADMIN
    done
    launch_in_container 'privileged | .process.user = {uid: 65534, gid: 65534} | del(.process.capabilities)'
    faultlab 4 doctor
    says stdout "\`--privileged --user 0\`"
}

@test "the report names the container's own limits, and an OOM kill by them excuses nothing" {
    need_runtime runc
    scenario large '{container: {memory_limit: "1Gi"}}'
    scenario hungry '{expect: [{metric: "oom_kills", at_least: 1}],
        params: {argv: ["dd", "if=/dev/zero", "of=/dev/null", "bs=200M", "count=1"]}}'
    launch_in_container 'privileged | .linux.resources += {memory: {limit: 104857600}, cpu: {cpus: "1"},
        pids: {limit: 50}}'
    run_lab 5 large.json hungry.json
    result_is '[.scenarios[].verdict]' '["unsupported", "error"]'
    says stdout "above the limit of 100 MiB (/sys/fs/cgroup/memory" "OOM-killed by a limit above faultlab" \
        "runs under a memory limit of 100 MiB" "a pids limit of 50" "may use only 1 of this host's"
}

@test "runs that overlap in a container leave its cgroup as it was, even after kill -9" {
    need_runtime runc
    write_bundle privileged sleep 600
    "$RUNTIME" run --detach box </dev/null >/dev/null 2>&1 3>&-
    state() { find "$ROOT" -path '*/box*' \( -type d -print -o -name cgroup.subtree_control -exec cat {} + \); }
    before=$(state)

    launch_through "$RUNTIME" exec --pid-file first.pid box
    start_endless_run
    first=$PID
    mv out first
    launch_through "$RUNTIME" exec --pid-file second.pid --env "FAULTLAB_STATE_DIR=$PWD/other" box
    start_endless_run
    kill "$(cat first.pid)"
    PID=$first expect_exit 6
    [ "$(state)" != "$before" ]
    kill -KILL "$(cat second.pid)"
    expect_exit 137
    is_restored() { [ "$(state)" = "$before" ]; }
    await is_restored
    "$RUNTIME" delete --force box
}

#!/usr/bin/env bats
# shellcheck disable=SC2016 # What is in single quotes is for jq, or for a workload's shell.
# bats file_tags=root-only
# A target is observed, tightened for the window and put back. Each is a cgroup that the test made.
load helpers
load service-helpers
load staging-helpers
load report-helpers

# bats test_tags=core
@test "an arm tightens it for the window, and the report says that the pressure reached it" {
    start_target
    in_cgroup timeout 300 sh -c 'while :; do :; done' 3>&- &
    run_running 0 '{load: {duration: "700ms"}}' '{target: {pid: $pid},
        arms: {baseline: {}, fault: {target: (tight + {cpu_limit: "100m"})}},
        expect: [{metric: "target_throttled_periods", arm: "fault", at_least: 1},
                 {metric: "target_throttled_periods", arm: "baseline", equals: 0}]}'
    is_as_it_was
    result_is 'entry.arms.fault.target | .reached, .limits["pids.max"]' 'true, "50"'
    result_is 'entry.simulated, (entry.arms.fault.trials[0].series | has("target.throttling"))' '["target"], true'
    for report in stdout out/report.md out/report.html; do
        says "$report" "In fault, the pressure reached the target: it was throttled for"
    done
}

@test "the report also says when the pressure did not reach it" {
    make_cgroup "fl-test-$BASHPID"
    in_cgroup sleep 300 3>&- &
    await grep -qx sleep "/proc/$!/comm"
    scenario idle '{target: {pid: '$!'}, params: {argv: ["sleep", "0.1"]},
        arms: {baseline: {}, fault: {target: {cpu_limit: "100m"}}}}'
    run_lab 0 idle.json --allow-host
    result_is entry.arms.fault.target.reached false
    says stdout "the pressure did not clearly reach the target: its threads waited"
    machines_accept_the_reports
    faultlab 0 run idle.json --dry-run
    says stdout "for the target $CPU, no change" "for the target $CPU, ${QUOTA##*/}=10000"
}

@test "a lower CPU request is a lower weight, for the window" {
    start_target
    weight=$CPU/cpu.shares expected=102
    [ "$(cgroup_version)" = 1 ] || weight=$CPU/cpu.weight expected=17
    before=$(cat "$weight")
    scenario light '{target: {pid: '"$SERVER_PID"', cpu_request: "100m"}}' "report weight \$(cat $weight)"
    run_lab 0 light.json --allow-host
    result_is metrics.weight "$expected"
    [ "$(cat "$weight")" = "$before" ]
    is_as_it_was
}

# bats test_tags=real-speed
@test "a guard on its CPU, its throttling or its memory trips, and its limits come back" {
    start_target
    in_cgroup timeout 300 bash -c 'held=$(head -c 8M /dev/zero | tr "\0" x); touch holding; while :; do :; done' 3>&- &
    await test -e holding
    for guard in 'cpu", above: 0.01' 'throttling", above: "1%"' 'memory", above: "4Mi"'; do
        scenario guarded '{target: {pid: '"$SERVER_PID"', cpu_limit: "100m"}, abort_if: {metric: "target.'"$guard"'}}' 'sleep 600'
        run_lab 6 guarded.json --allow-host
        result_is '.abort | .metric, .source, .silent' "\"target.${guard%%\"*}\", \"target\", false"
        is_as_it_was
    done
}

# bats test_tags=core
@test "its limits come back after a signal, after kill -9, and through clean" {
    start_target
    start_tightening
    kill "$PID"
    expect_exit 6
    is_as_it_was

    start_tightening
    kill -KILL "$PID"
    expect_exit 137
    await has_no_leftovers
    is_as_it_was

    start_tightening
    faultlab 0 clean
    is_tightened
    PID=${STARTED[-2]}
    kill_runner_and_janitor
    is_tightened
    faultlab 0 clean
    is_as_it_was
}

@test "a value that someone else has changed since stays, and the others come back" {
    start_target
    scenario resized '{target: {pid: '"$SERVER_PID"', cpu_limit: "500m", pids_limit: 50}}' "echo 70 >$PIDS/pids.max"
    run_lab 5 resized.json --allow-host --set container.user=0
    result_says "the target's pids.max changed during the window"
    [ "$(limits)" = "${ORIGINAL%max}70" ]

    start_tightening
    echo 60 >"$PIDS/pids.max"
    kill_runner_and_janitor
    faultlab 0 clean
    [ "$(limits)" = "${ORIGINAL%max}60" ]
}

@test "a later cgroup of the same name is not given the old value" {
    start_target
    start_tightening
    kill_runner_and_janitor
    kill "$SERVER_PID"
    wait "$SERVER_PID"
    rmdir "$PIDS"
    mkdir "$PIDS"
    echo 50 >"$PIDS/pids.max"
    faultlab 0 clean
    is_tightened
}

@test "where its cgroup is out of sight, clean says so and keeps the journal" {
    start_target
    scenario endless '{target: {pid: '"$SERVER_PID"', pids_limit: 50}, params: {argv: ["sleep", "600"]}}'
    start_faultlab run -o out endless.json --allow-host
    await is_tightened
    kill_runner_and_janitor
    launch_through unshare --mount sh -c 'mount -t tmpfs none /sys/fs/cgroup && exec "$@"' sh
    faultlab 7 clean
    says stderr "out of sight from here, and should go back to max"
    launch_through
    faultlab 0 clean
    is_as_it_was
}

@test "nothing is changed if one limit would be looser, or would only kill it" {
    start_target
    echo 40 >"$PIDS/pids.max"
    ORIGINAL=$(limits)
    run_running 5 '{}' '{target: tight}'
    result_says "its pids.max is 40, so 50 would not tighten it"
    is_as_it_was

    mkfifo never
    in_cgroup bash -c 'held=$(head -c 8M /dev/zero | tr "\0" x); touch holding; read -rt 300 <>never' 3>&- &
    await test -e holding
    run_running 5 '{}' '{target: {pid: $pid, memory_limit: "2Mi"}}'
    result_says "could only be killed"
    is_as_it_was
}

@test "a process that shares faultlab's cgroup is observed alone, and never tightened" {
    start_server
    scenario shared '{target: {pid: '"$SERVER_PID"'}}'
    run_lab 0 shared.json
    result_is 'entry.arms.baseline.target.found, metrics.target_exits, metrics.target_cpu_time' \
        "\"PID $SERVER_PID\", 0, null"
    run_lab 4 shared.json --allow-host --set target.cpu_limit=1
    says stdout "no cpu cgroup to itself"
    run_lab 4 shared.json --set 'abort_if={"metric": "target.memory", "above": "1Gi"}'
    says stdout "needs a target with a memory cgroup to itself"
    run_lab 4 shared.json --set 'target={"cgroup": "/"}'
    says stdout "holds faultlab and the neighbors too"
    run_lab 4 shared.json --set 'target={"cgroup": "/fl-test-none"}'
    says stdout "there is no cgroup /fl-test-none"
    server_saw .requests 0
    run_lab 4 shared.json
    says stdout "process $SERVER_PID is not running"
}

@test "a target that ends in the window is counted, and the next trial is an error" {
    start_target
    scenario ending '{trials: 2, target: {cgroup: "'"$PIDS"'"}}' "echo >ended; while [ -e ended ]; do sleep 0.02; done"
    start_faultlab run -o out ending.json
    await test -e ended
    server_saw .requests 0
    rm ended
    expect_exit 5
    result_is metrics.target_exits 1
    result_says "trial 1: the target: no process is to be seen"
}

# The kubelet's folder of logs is stood in for, in a mount namespace of the test's.
@test "a pod is found by its UID or its name, under either cgroup driver" {
    uid=$(cat /proc/sys/kernel/random/uuid) other=$(cat /proc/sys/kernel/random/uuid)
    make_cgroup "kubepods-burstable-pod${other//-/_}.slice"
    in_cgroup sleep 300 3>&- &
    start_target "pod$uid"
    mkdir -p log/pods/shop_{"cart-5d9_$uid","cart-old_$(cat /proc/sys/kernel/random/uuid)","web-1_$other"}
    launch_through unshare --mount sh -c 'mount --bind log /var/log && exec "$@"' sh
    scenario pod '{}'
    for pod in "$uid" 'shop/cart-*'; do
        run_lab 0 pod.json --set "target.pod=$pod"
        result_is 'entry.arms.baseline.target.found | split("/") | last' "\"pod$uid\""
    done
    run_lab 0 pod.json --set target.pod=shop/web-1
    run_lab 4 pod.json --set 'target.pod=shop/*'
    says stdout "fits shop/cart-5d9 and shop/web-1"
    run_lab 4 pod.json --set target.pod=shop/cart-old
    says stdout 'no pod "shop/cart-old" runs on this node'
}

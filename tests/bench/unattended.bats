#!/usr/bin/env bats
# How soon a fault is lifted, and what a long run holds on to. docs/staging/guards.md has the figures.
load ../e2e/helpers
load ../e2e/staging-helpers

readonly TIMES=20 LIFT_MICROS_MAX=250000

# Starts a run with every kind of fault, and sets MEMBERS to the files that list its neighbors.
start_pressing() {
    rm -rf out metrics-path
    start_faultlab run -o out pressing.json --allow-host
    await test -s metrics-path
    mapfile -t MEMBERS < <(find /sys/fs/cgroup -path "*/faultlab-$PID-*/faultlab-neighbor-*/cgroup.procs")
    ! is_lifted
}

# Only builtins, so that looking takes next to no time.
is_lifted() {
    local file line
    read -r line <"$PIDS/pids.max"
    [ "$line" = max ] || return
    for file in "${MEMBERS[@]}"; do
        ! { read -r line <"$file"; } 2>/dev/null || return
    done
}

trip_a_guard() {
    local path
    read -r path <metrics-path
    echo depth 9 >>"$path"
}

turn_the_switch() {
    "$STAGE/faultlab" stop >/dev/null 3>&- &
}

kill_the_runner() {
    kill -KILL "$PID"
}

# Usage: time_lifting FUNCTION EXIT_CODE
time_lifting() {
    local began
    start_target
    mkdir disk
    mkfifo never
    script_scenario pressing '{target: {pid: '"$SERVER_PID"', cpu_limit: "100m", pids_limit: 50},
        abort_if: {metric: "depth", above: 5},
        neighbors: {cpu: {tool: "stress-ng", options: {cpu: '"$(nproc)"'}},
                    memory: {tool: "stress-ng", options: {vm: 1, "vm-bytes": "256m"}},
                    disk: {tool: "fio", dir: "disk", options: {rw: "randwrite", iodepth: 16}}}}' <<'SCRIPT'
sleep "0.$((RANDOM % 900 + 100))"
echo "$FAULTLAB_METRICS" >metrics-path
while :; do report depth 1; sleep 0.5; done
SCRIPT
    for ((i = 0; i < TIMES; i++)); do
        start_pressing
        # Without bats' trap, which slows each command down.
        (
            trap - DEBUG
            began=${EPOCHREALTIME/./}
            "$1"
            until is_lifted; do read -rt 0.002 <>never || true; done
            echo $((${EPOCHREALTIME/./} - began)) >>micros
            wait
        )
        expect_exit "$2" 2>/dev/null
        await has_no_leftovers
        faultlab 0 resume
    done
    jq -rs 'sort | "# lifted after \(.[length / 2 | floor] / 1000 | round) ms in the median, and \(last / 1000 | round) ms at most"' micros >&3
    jq -es "max <= $LIFT_MICROS_MAX" micros
}

@test "a fault is lifted within 250 ms of a guard's bad value" {
    time_lifting trip_a_guard 6
}

@test "a fault is lifted within 250 ms of stop" {
    time_lifting turn_the_switch 6
}

@test "a fault is lifted within 250 ms of kill -9" {
    time_lifting kill_the_runner 137
}

@test "10,000 trials leave the runner's descriptors flat, and its memory under 100 MiB" {
    start_target
    script_scenario many '{trials: 10000, container: {cpu_limit: "1", memory_limit: "64Mi", pids_limit: 20},
        target: {pid: '"$SERVER_PID"', pids_limit: 50}, abort_if: {metric: "host.free_memory", below: "1%"}}' <<'SCRIPT'
report answer 42
if ((FAULTLAB_TRIAL % 1111 == 0)); then echo >waiting; read -r <counted; fi
SCRIPT
    mkfifo waiting counted
    launch_through /usr/bin/time -f %M -o kibibytes
    start_faultlab run -o out many.json --allow-host
    for _ in {0..9}; do
        read -r <waiting
        # The runner opens a file for a moment at each look, so the lowest count is what it keeps.
        for _ in {1..5}; do find "/proc/$(pgrep -P "$PID" -x faultlab)/fd" -mindepth 1 | wc -l; done |
            sort -n | head -n 1 >>descriptors
        echo >counted
    done
    expect_exit 0
    echo "# descriptors: $(xargs <descriptors); peak memory: $(($(cat kibibytes) / 1024)) MiB" >&3
    result_is 'entry.arms.baseline.trials | length' 10000
    [ "$(sort -u descriptors | wc -l)" -eq 1 ]
    [ "$(cat kibibytes)" -lt $((100 * 1024)) ]
}

#!/usr/bin/env bats
# shellcheck disable=SC2016 # What is in single quotes is for jq, or for a workload's shell.
# The kill switch, the lock and the deadline.
load helpers
load staging-helpers

# Starts a run that has to wait, with its own output. Sets WAITING.
start_waiting() {
    scenario second '{}' 'touch second-ran'
    mkdir -p aside
    cd aside || return
    start_faultlab run ../second.json -o ../second
    cd .. || return
    WAITING=$PID
    await grep -qs Waiting aside/stderr
}

# bats test_tags=root-only
@test "stop returns once the fault is lifted, ends those that wait too, and blocks until resume" {
    start_target
    start_tightening
    first=$PID
    start_waiting
    faultlab 0 stop
    is_as_it_was
    says stdout "its fault is lifted" "faultlab resume"
    PID=$first expect_exit 6
    PID=$WAITING expect_exit 6
    result_is '.verdict, .abort.cause' '"aborted", "kill_switch"'

    faultlab 0 stop --json
    json_is stdout '.was_running, .leftovers' 'false, []'
    run_lab 6 second.json
    says stderr "\`faultlab resume\` lets runs start again"
    [ ! -e second-ran ]
    faultlab 0 resume
    says stdout "Runs can start again."
    run_lab 0 second.json
    faultlab 0 resume
    says stdout "Runs were not blocked."
}

@test "a second run waits for the first, or refuses to, or runs out of time" {
    start_endless_run
    first=$PID
    scenario other '{}' 'touch second-ran'
    faultlab 6 run other.json -o refused --no-wait
    json_is refused/result.json .abort.cause '"lock"'
    faultlab 6 run other.json -o late --deadline 100ms
    json_is late/result.json .abort.cause '"deadline"'
    faultlab 0 run other.json --dry-run
    start_waiting
    [ ! -e second-ran ]
    kill -KILL "$first"
    PID=$first expect_exit 137
    PID=$WAITING expect_exit 0
    [ -e second-ran ]
}

@test "the deadline ends a run of many trials, and keeps those that finished" {
    scenario many '{trials: 50000}' 'touch "trial-$FAULTLAB_TRIAL"; [ "$FAULTLAB_TRIAL" = 0 ] || sleep 600'
    run_lab 6 many.json --deadline "$(is_guest && echo 30s || echo 2s)"
    result_is '.abort.cause, [entry.arms.baseline.trials[].status]' '"deadline", ["ok", "aborted"]'
    says stdout "reached its --deadline"
    for deadline in 0s soon -1m; do
        faultlab 2 run many.json "--deadline=$deadline"
        says stderr --deadline
    done
}

# bats test_tags=root-only,plain-only
@test "a runner that hangs is ended: in a window, through stop, and at the deadline" {
    scenario long '{}' 'sleep 600'
    mkfifo blocked
    exec 7<>blocked
    dd if=/dev/zero of=blocked bs=4k oflag=nonblock 2>/dev/null || true
    FAULTLAB_STATE_DIR=$PWD/blocked-state "$STAGE/faultlab" run long.json -o unread --deadline 1s >&7 2>/dev/null 3>&- &
    blocked=$!
    start_target
    FAULTLAB_STATE_DIR=$PWD/pressing-state start_tightening
    pressing=$PID
    # A sample comes after the first sign of life.
    await test -e out/running/baseline/0-target.memory.csv
    kill -STOP "$pressing"
    mv out pressing
    start_endless_run
    hung=$PID
    kill -STOP "$hung"

    faultlab 0 stop
    PID=$hung expect_exit 137
    PID=$pressing expect_exit 137
    await is_as_it_was
    PID=$blocked expect_exit 142
    json_is unread/result.json '.abort.cause, .leftovers' '"deadline", []'
    await has_no_leftovers
}

@test "a janitor that is killed is replaced" {
    start_endless_run
    janitor=$(own_processes fl-janitor)
    kill -KILL "$janitor"
    has_another() { own_processes fl-janitor | grep -qvx "$janitor"; }
    await has_another
    kill -KILL "$PID"
    expect_exit 137
    await has_no_leftovers
}

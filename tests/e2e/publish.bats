#!/usr/bin/env bats
# `--results` and `publish`: a schedule's retention and its textfile.
# shellcheck disable=SC2016
load helpers

# Usage: attempt EXIT_CODE NAME ARGUMENT...; runs a scenario of that name, and sets RESULT.
attempt() {
    [ -e "$2.json" ] || scenario "$2" '{}' 'echo hello'
    faultlab "$1" run "$2.json" --results results "${@:3}"
    RESULT=$(compgen -G "results/*-$2" || true)
}

# Usage: publish EXIT_CODE ARGUMENT...
publish() {
    faultlab "$1" publish results --textfile nightly.prom "${@:2}"
}

gauge() {
    sed -n "s/^faultlab_schedule_$1{schedule=\"nightly\"} //p" nightly.prom
}

outcome_is() {
    local actual
    actual=$(sed -n 's/^faultlab_schedule_outcome{schedule="nightly",outcome="\(.*\)"} 1$/\1/p' nightly.prom | xargs)
    [ "$actual" = "$1" ] || fail "the outcome is \"$actual\", not $1"
}

# The folders in results/, by name and without their dates.
results_are() {
    local actual
    actual=$(find results -mindepth 1 -maxdepth 1 ! -type f -printf '%f\n' | sed -E 's/^[0-9-]{18}//' | sort | xargs)
    [ "$actual" = "$1" ] || fail "the results are \"$actual\", not $1"
}

@test "the textfile has the result's series and the schedule's, and anyone can read it" {
    attempt 0 plain
    mkdir collector
    umask 077
    faultlab 0 publish results --textfile 'collector/a "b\.prom' --exit-status 0
    says stdout "Outcome: passed"
    [ "$(stat -c '%a %n' collector/* && find collector -name '.*')" = '644 collector/a "b\.prom' ]
    "$("$CHECKOUT/tests/promtool")/promtool" check metrics <collector/*.prom
    [ "$(grep -c '^faultlab_schedule_' collector/*.prom)" -eq 7 ]
    [ "$(grep -vcE '^#|\{schedule="a \\"b\\\\"' collector/*.prom)" -eq 0 ]
    grep -v faultlab_schedule_ collector/*.prom | sed 's/schedule="[^,]*,//' | diff - "$RESULT/metrics.prom"
}

@test "an attempt without a new result never shows an older green" {
    attempt 0 plain
    jq '.started = "2020-01-01T00:00:00Z"' "$RESULT/result.json" >edited
    mv edited "$RESULT/result.json"
    publish 0 --exit-status
    outcome_is passed
    for status in "" 0 2 KILL; do
        publish 0 --exit-status "$status"
        outcome_is experiment_broke
        never_says nightly.prom faultlab_run_verdict
        [ "$(gauge last_run_time_seconds)" = 1577836800 ]
    done
    attempt 0 unpublished
    publish 0 --exit-status KILL
    outcome_is experiment_broke
    never_says nightly.prom faultlab_run_verdict
    attempt 0 damaged
    echo '{' >"$RESULT/result.json"
    publish 0
    outcome_is experiment_broke
    says stdout "is not a whole result"
}

@test "until a trial has run, the time of the last run stands still" {
    publish 0 --exit-status 2
    touch -d @1000 results/.first-attempt
    faultlab 0 stop
    attempt 6 blocked
    publish 0 --exit-status 6
    outcome_is stopped
    [ "$(gauge last_run_time_seconds)" = 1000 ]
    [ "$(gauge attempt_time_seconds)" -gt 1000 ]
}

@test "a failing service is told from a broken experiment, in runs, comparisons and merges" {
    scenario missed '{expect: [{metric: "exit_code", arm: "baseline", equals: 1}]}'
    scenario erring '{}' 'report error_rate 0.5'
    scenario crashing '{}' 'exit 3'
    for case in 1:missed:service_failed 5:erring:service_failed 5:crashing:experiment_broke; do
        IFS=: read -r code name outcome <<<"$case"
        attempt "$code" "$name"
        publish 0 --exit-status "$code" --keep 1
        outcome_is "$outcome"
    done
    scenario guarded '{abort_if: [{metric: "cgroup.cpu", below: 100}]}' 'sleep 600'
    attempt 6 guarded
    publish 0 --exit-status 6
    outcome_is service_failed
    scenario sided '{arms: {old: {}, new: {}}}' '[ "$FAULTLAB_ARM" = old ]'
    faultlab 1 compare sided.json --from-arm old --to-arm new --results results
    publish 0 --exit-status 1 --keep 1
    outcome_is service_failed
    scenario plain '{}' 'echo hello'
    faultlab 0 run plain.json --shard 0/2 -o shard
    faultlab 5 merge shard --results results
    publish 0 --exit-status 5 --keep 1
    outcome_is experiment_broke
    attempt 0 plain
    publish 0 --keep 1
    results_are plain
}

@test "--keep goes by the order of the runs, and those without a trial push out no result" {
    TZ=UTC-14 attempt 0 first
    TZ=UTC attempt 0 second
    TZ=UTC+12 attempt 0 third
    faultlab 0 stop
    for name in stopped-a stopped-b stopped-c; do
        attempt 6 "$name"
    done
    publish 0
    results_are "first second stopped-a stopped-b stopped-c third"
    publish 0 --keep 2
    says stdout "Deleted 2 old results"
    results_are "second stopped-b stopped-c third"
}

@test "--keep deletes only what faultlab wrote" {
    attempt 0 annotated
    annotated=$RESULT
    echo mine >"$annotated/annotated/baseline/notes.txt"
    mkdir "$annotated/empty"
    attempt 0 linked
    linked=$RESULT
    mv "$linked/linked" moved
    ln -s "$PWD/moved" "$linked/linked"
    ln -sf "$PWD/linked.json" "$linked/report.md"
    attempt 0 away
    mv "$RESULT" .
    ln -s "$PWD/${RESULT#*/}" "$RESULT"
    attempt 0 old
    cp -r "$RESULT" results/2020-01-01-000000-copy
    faultlab 0 run old.json -o results/2020-01-01-000000-chosen
    mkdir results/2020-01-01-000000-foreign
    theirs() {
        find moved ./*-away results/2020-* -type f -exec cksum {} + | sort
    }
    before=$(theirs)
    attempt 0 newest
    publish 0 --keep 1
    results_are "annotated away chosen copy foreign linked newest"
    [ "$(theirs)" = "$before" ]
    [ "$(find "$annotated" "$linked" -mindepth 1 -printf '%P\n' | sort | xargs)" = \
        "annotated annotated/baseline annotated/baseline/notes.txt empty linked report.md" ]
}

@test "a live run is left alone; once killed, it is undone, reported and pruned whole" {
    scenario endless '{}' 'echo started; touch running; sleep 600'
    start_faultlab run endless.json --results results
    runner=$PID
    await test -e running
    attempt 6 locked-out --no-wait
    publish 0 --keep 1 --exit-status 6
    outcome_is stopped
    results_are "endless locked-out"

    PID=$runner
    kill_runner_and_janitor
    publish 0 --exit-status KILL
    says stdout "Cleaned up after 1 run"
    outcome_is experiment_broke
    says nightly.prom 'faultlab_run_complete{schedule="nightly",run="endless",kind="run"} 0'
    [ "$(gauge leftovers)" = 0 ]
    faultlab 0 report results/*-endless
    attempt 0 plain
    publish 0 --keep 1
    results_are plain
}

@test "one job's failure skips no other, and leftovers outrank it" {
    attempt 0 old
    attempt 0 new
    faultlab 5 publish results --keep 1 --textfile nowhere/nightly.prom
    says stderr "cannot write nowhere/nightly.prom"
    results_are new
    faultlab 5 publish old.json --textfile nightly.prom
    outcome_is experiment_broke

    mkdir -p "$FAULTLAB_STATE_DIR/stuck.journal"
    faultlab 7 publish old.json --textfile nightly.prom
    [ "$(gauge leftovers)" = 1 ]
    rmdir "$FAULTLAB_STATE_DIR/stuck.journal"
}

@test "where nothing can be written, no folder or temporary file stays, nor does the textfile tear" {
    attempt 0 plain
    publish 0
    cp nightly.prom before
    launch_through prlimit --fsize=0
    attempt 2 cramped
    publish 5 --exit-status 2
    results_are plain
    cmp nightly.prom before
    [ "$(echo nightly*)" = nightly.prom ]
}

@test "bad usage of --results and publish names the cure" {
    scenario plain '{}'
    faultlab 2 run plain.json --results results -o out
    says stderr "keep one"
    faultlab 2 run plain.json --results plain.json
    says stderr "choose another folder with --results"
    publish 2 --keep 0
    says stderr "from 1"
    publish 2 --exit-status '$EXIT_STATUS'
    says stderr "a signal's name such as KILL"
    faultlab 2 publish results --textfile collector/
    [ ! -e results ]
}

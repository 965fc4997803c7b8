#!/usr/bin/env bats
# However a run ends, nothing stays. The teardown of every test checks that too.
load helpers

has_no_processes() {
    [ -z "$(own_processes fl-)" ]
}

@test "Ctrl-C, SIGTERM and SIGHUP abort the run and keep its record" {
    for signal in INT TERM HUP; do
        launch_through env --default-signal setsid
        start_endless_run
        [ -n "$(leftovers)" ]
        kill "-$signal" -- "-$PID"
        expect_exit 6
        has_no_leftovers
        result_is '.verdict, .complete, entry.reason' "\"aborted\", false, \"SIG$signal ended the run\""
    done
}

# bats test_tags=core
@test "after kill -9 of the whole process group, the janitor undoes everything" {
    launch_through setsid
    start_endless_run
    kill -KILL -- "-$PID"
    expect_exit 137
    await has_no_leftovers
    result_is '.verdict, .complete' '"aborted", false'
}

@test "if the janitor died too, clean undoes it" {
    start_endless_run
    kill_runner_and_janitor
    await has_no_processes
    [[ $(leftovers) == */var/tmp/faultlab-* ]]
    # systemd removes a scope that has emptied.
    [[ -d /run/systemd/system || $(leftovers) == */sys/fs/cgroup* ]]
    faultlab 0 clean
    says stdout "Cleaned up after 1 run."
    await has_no_leftovers
    faultlab 0 clean
    says stdout "Nothing to clean up."
}

@test "and so does the next run" {
    start_endless_run
    kill_runner_and_janitor
    await has_no_processes
    scenario next '{}'
    run_lab 0 next.json
    await has_no_leftovers
}

@test "neither clean nor another run touches a live one" {
    start_endless_run
    live=$PID
    before=$(leftovers)
    faultlab 0 clean --json
    json_is stdout '.runs_live, .runs_cleaned' '1, 0'
    scenario other '{}'
    faultlab 6 run other.json --no-wait
    [ "$(leftovers)" = "$before" ]
    PID=$live
    kill "$PID"
    expect_exit 6
}

# bats test_tags=root-only
@test "what cannot be removed exits 7, and clean finishes the job later" {
    touch probe
    chattr +i probe || skip "this file system has no immutable files"
    chattr -i probe
    script_scenario stuck '{}' <<'SCRIPT'
echo "$FAULTLAB_METRICS" >immutable
chattr +i "$FAULTLAB_METRICS"
SCRIPT
    run_lab 7 stuck.json
    says stderr "clean-up is incomplete" "faultlab clean"
    faultlab 7 clean
    chattr -i "$(cat immutable)"
    faultlab 0 clean
}

@test "clean removes only what is named as faultlab's, and follows no link" {
    mkdir state precious faultlab-scratch
    touch precious/file
    ln -s "$PWD/precious" faultlab-scratch/link
    printf '%s\n' '{"faultlab_journal":1}' "{\"made\":\"path\",\"path\":\"$PWD/precious\"}" \
        "{\"made\":\"path\",\"path\":\"$PWD/faultlab-scratch\"}" >state/old.journal
    faultlab 7 clean
    [ -e precious/file ]
    [ ! -e faultlab-scratch ]
    rm state/old.journal
}

@test "a tree deeper than any path is removed" {
    script_scenario deep '{}' <<'SCRIPT'
name=$(printf 'x%.0s' {1..250})
cd "$(dirname "$FAULTLAB_METRICS")" && mkdir -p "top$(printf "/$name%.0s" {1..300})"
SCRIPT
    run_lab 0 deep.json
    has_no_leftovers
}

@test "the runner follows no link that a workload puts in the result folder" {
    mkdir elsewhere
    echo private >elsewhere/0-output.log
    script_scenario links '{trials: 2}' <<'SCRIPT'
mv out/links/baseline out/moved && ln -s "$PWD/elsewhere" out/links/baseline
exit "$STATUS"
SCRIPT
    for status in 0 1; do
        run_lab 5 links.json --set "container.env.STATUS=$status"
        [ "$(ls elsewhere)" = 0-output.log ]
        never_says out/result.json private
    done
}

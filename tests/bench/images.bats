#!/usr/bin/env bats
# A trial from a cached image, beside `runc run` of the same files. docs/shell/images.md has the figures.
load ../e2e/helpers
load ../e2e/staging-helpers
load ../e2e/image-helpers
load helpers

readonly BLOCKS=7 TRIALS=40

run_trials() {
    "$STAGE/faultlab" run app.json --trials "$1" --results results >/dev/null 2>&1
}

run_runc() {
    for ((i = 0; i < TRIALS; i++)); do
        "${RUNC[@]}" run --bundle bundle "box-$BASHPID" </dev/null || return
    done
}

@test "a trial from a cached image takes less time than runc run" {
    make_image layout --config.cmd true
    scenario app '{params: null, container: {image: "layout", cpu_limit: "1", memory_limit: "64Mi", pids_limit: 20}}'
    run_lab 0 app.json
    prepare_runc root
    under_runc '.linux.resources += {cpu: {shares: 1024, quota: 100000, period: 100000},
        memory: {limit: 67108864}, pids: {limit: 20}}' true
    for ((block = 0; block < BLOCKS; block++)); do
        time_block ours run_trials "$TRIALS"
        time_block theirs run_runc
        time_block single run_trials 1
    done
    jq -n --argjson trials "$TRIALS" --slurpfile ours ours --slurpfile theirs theirs --slurpfile single single '
        def ms: sort | .[length / 2 | floor] / 1000;
        {ours: ($ours | ms / $trials), runc: ($theirs | ms / $trials), single: ($single | ms)}' >medians
    jq -r 'map_values(. * 10 | round / 10) | "# a trial: \(.ours) ms; runc run: \(.runc) ms; a whole run of one trial: \(.single) ms"' medians >&3
    json_is medians '.ours < .runc' true
}

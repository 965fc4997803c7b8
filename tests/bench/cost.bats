#!/usr/bin/env bats
# What a trial costs, beside the kernel's own cost and other tools. docs/architecture/cost.md has the figures.
# shellcheck disable=SC2016
load ../e2e/helpers
load ../e2e/staging-helpers
load ../e2e/image-helpers
load helpers

readonly BLOCKS=15 TRIALS=300 SLOW_TRIALS=10 SPIN_PAIRS=61 SCALE_BLOCKS=3
readonly MEDIAN='def median: sort | .[length / 2 | floor]; def show: . * 100 | round / 100;'

true_scenario() {
    scenario true '{params: {argv: ["/bin/true"]}, container: {cpu_limit: "1", memory_limit: "64Mi", pids_limit: 20}}'
    run_lab 0 true.json
}

# A whole run, with its start and its reports.
run_trials() {
    "$STAGE/faultlab" run true.json --trials "$1" -o "run-$EPOCHREALTIME" >/dev/null 2>&1
}

repeat() {
    for ((i = 0; i < SLOW_TRIALS; i++)); do
        "$@" </dev/null >/dev/null || return
    done
}

# Writes ratio.json, with the milliseconds of one trial each. Usage: race THEIR_TRIALS COMMAND...
race() {
    for ((block = 0; block < BLOCKS; block++)); do
        time_block ours run_trials "$TRIALS"
        time_block theirs "${@:2}"
    done
    jq -n --slurpfile ours ours --slurpfile theirs theirs "$MEDIAN"'
        {ours: ($ours | median / 1000 / '"$TRIALS"'), theirs: ($theirs | median / 1000 / '"$1"')}' >ratio.json
    jq -r "$MEDIAN"'"# faultlab \(.ours | show) ms, beside \(.theirs | show) ms: " +
        "\([.ours / .theirs, .theirs / .ours] | max | show) times as \(if .ours < .theirs then "fast" else "long" end)"' \
        ratio.json >&3
}

own_cgroup() {
    local path
    path=$(awk -F: -v name="$1" '$2 ~ "(^|,)" name "(,|$)" { print $3 }' /proc/self/cgroup)
    realpath -m "/sys/fs/cgroup/$1$path"
}

# Sets LOOP to the arguments that make the cgroups and the limits of the trial in out/.
copy_trial() {
    local controller limit
    local -A folders
    if [ "$(cgroup_version)" = 2 ]; then
        [ -n "${BENCH_CGROUP:-}" ] || skip "name an empty cgroup that hands on cpu, memory, pids and io in BENCH_CGROUP"
        LOOP=(cgroup.procs "$BENCH_CGROUP/fl-loop-$BASHPID")
    else
        for controller in cpu cpuacct memory pids blkio; do
            folders[$controller]=$(own_cgroup "$controller")/fl-loop-$BASHPID
        done
        mapfile -t LOOP < <(echo tasks && printf '%s\n' "${folders[@]}" | sort -u)
    fi
    while read -r limit; do
        LOOP+=("${folders[${limit%%.*}]:-${LOOP[1]}}/$limit")
    done < <(jq -r '.scenarios[0].arms.baseline.limits | to_entries[] | "\(.key)=\(.value)"' out/result.json)
}

@test "a trial takes at most 2.5 times a loop that only makes its cgroups and forks" {
    true_scenario
    copy_trial
    race "$TRIALS" "$STAGE/fixtures/cgroup-loop" "$TRIALS" "${LOOP[@]}"
    json_is ratio.json '.ours <= 2.5 * .theirs' true
}

@test "a trial is at least 25 times as fast as BenchExec's runexec" {
    local runexec
    runexec=$(command -v "${RUNEXEC:-runexec}") || skip "no runexec; install BenchExec, or name it in RUNEXEC"
    true_scenario
    local command=("$runexec" --quiet --memlimit 67108864 --timelimit 10 --output runexec.log
        --read-only-dir / --hidden-dir /tmp --dir / -- /bin/true)
    "${command[@]}" >stdout
    says stdout returnvalue=0 memory=
    race "$SLOW_TRIALS" repeat "${command[@]}"
    json_is ratio.json '25 * .ours <= .theirs' true
}

@test "a trial is at least 7 times as fast as runc run" {
    true_scenario
    make_root
    prepare_runc root
    under_runc '.linux.resources += {cpu: {shares: 1024, quota: 100000, period: 100000},
        memory: {limit: 67108864}, pids: {limit: 20}}' true
    race "$SLOW_TRIALS" repeat "${RUNC[@]}" run --bundle bundle "box-$BASHPID"
    json_is ratio.json '7 * .ours <= .theirs' true
}

# It takes every CPU, so whatever the observer uses comes out of its share.
@test "a CPU-bound workload is at most 1% slower while it is observed" {
    local spin=("$STAGE/fixtures/spin" "$(nproc)")
    scenario spin "{container: {cpu_request: \"$(nproc)\", memory_limit: \"256Mi\"}}" "report seconds \$(${spin[*]})"
    for ((pair = 0; pair < SPIN_PAIRS; pair++)); do
        "${spin[@]}" >>bare
        run_lab 0 spin.json
        jq '.scenarios[0].arms.baseline.trials[0].metrics.seconds' out/result.json >>observed
    done
    result_is 'entry.arms.baseline.trials[0].series | has("cgroup.cpu")' true
    jq -n --slurpfile bare bare --slurpfile observed observed "$MEDIAN"'{bare: ($bare | median),
        slowdown: ([$observed, $bare] | transpose | map(.[0] / .[1] - 1) | median)}' >ratio.json
    jq -r "$MEDIAN"'"# \(.bare | show) s bare, and \(.slowdown * 100 | show)% longer while observed"' ratio.json >&3
    json_is ratio.json '.slowdown <= 0.01' true
}

# A long run takes in every slow spell of the host, so the short ones are given as much time.
@test "10,000 trials take at most 11 times as long as 1,000" {
    true_scenario
    for ((block = 0; block < SCALE_BLOCKS; block++)); do
        for _ in {1..5}; do time_block short run_trials 1000; done
        time_block long run_trials 10000
        for _ in {1..5}; do time_block short run_trials 1000; done
    done
    jq -n --slurpfile short short --slurpfile long long \
        '{short: $short, long: $long} | map_values(add / length / 1e6)' >ratio.json
    jq -r "$MEDIAN"'"# \(.long | show) s beside \(.short | show) s: \(.long / .short | show) times"' ratio.json >&3
    json_is ratio.json '.long <= 11 * .short' true
}

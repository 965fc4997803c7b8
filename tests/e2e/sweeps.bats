#!/usr/bin/env bats
# Sweeps, --find and the table of scenarios by JDK.
load helpers
load compare-helpers

# Writes steps.json, whose `size` follows the variable N, but for a spike at 20 and a jump at 40.
steps_scenario() {
    script_scenario steps "{metrics: {size: {unit: \"count\"}}, container: {env: {N: \"1\"}}} + ${1:-null}" <<'SCRIPT'
report size $((N == 20 || N >= 40 ? N * 10 : N))
SCRIPT
}

@test "a sweep runs each value, and names the cliffs but not the slopes" {
    steps_scenario '{sweep: {"container.env.N": ["5", "19", "20", "21", "39", "40"]}}'
    run_lab 0 steps.json
    result_is '[.scenarios[].arms.baseline.summary.size]' '[5, 19, 200, 21, 39, 400]'
    result_is '.sweeps[0].cliffs[] | select(.changes[0].metric == "size") | [.at, .settings]' \
        '["20", ["19", "20", "21"]], [null, ["39", "40"]]'
    says stdout "A cliff at exactly 20 of container.env.N" "A cliff between 39 and 40" \
        "size in baseline goes from 39 to 400"
    fits_the_terminal
}

@test "two sweeps give every combination, and the worst point gives the verdict" {
    steps_scenario '{expect: [{shows: "cure", metric: "size", arm: "baseline", at_most: 5}]}'
    run_lab 1 steps.json --sweep container.env.N=1,9 --sweep container.memory_limit=32Mi,64Mi
    result_is '.scenarios[] | [.point[], .verdict]' \
        '["1", "32Mi", "met"], ["1", "64Mi", "met"], ["9", "32Mi", "not_met"], ["9", "64Mi", "not_met"]'
    says stdout "the verdict goes from met to not_met"
}

@test "a bad value or too many points stop a sweep before its first trial" {
    steps_scenario
    run_lab 2 steps.json --sweep container.memory_limit=32Mi,512m
    says stderr container.memory_limit 512Mi
    run_lab 2 steps.json --sweep container.memory_limt=32Mi,64Mi
    says stderr memory_limit
    run_lab 2 steps.json --sweep "container.pids_limit=$(seq -s, 10 50)" --sweep "timeout=$(seq -s, 40)"
    says stderr 1000
    [ ! -e out ]
}

@test "--find bisects to the value at which the verdict flips" {
    steps_scenario '{expect: [{shows: "cure", metric: "size", arm: "baseline", at_most: 300}]}'
    run_lab 0 steps.json --find container.env.N=21..1000
    result_is '.search.flips_at, (.scenarios | length <= 12)' '"40", true'
    says stdout "39 is the largest value that holds." "size in baseline goes from 39 to 400"
    run_lab 1 steps.json --find container.env.N=1..10
    result_is '.search.ends_agree' true
    says stdout "holds at each end. Widen the range."
    run_lab 2 steps.json --find container.env.N=10..1
    says stderr "swap them"
}

# bats test_tags=real-speed
@test "--find takes a killed workload as one that does not hold" {
    hungry_scenario
    run_lab 0 hungry.json --find container.memory_limit=32Mi..128Mi
    result_is '.search.flips_at | rtrimstr("Mi") | tonumber | . > 64 and . < 72' true
    says stdout "is the smallest value that holds."
}

@test "--find stops at a lost schedule, which says nothing of the workload" {
    script_scenario lagging '{container: {env: {N: "1"}}}' <<<'((N < 5)) || { report schedule_lag 2; exit 1; }'
    run_lab 5 lagging.json --find container.env.N=1..9
    result_is '.search.flips_at, [.scenarios[].verdict]' 'null, ["met", "error"]'
    says stdout "The search stopped at its ends."
}

@test "repeated --jdk gives a table of scenarios by JDK" {
    symptom='expect: [{shows: "symptom", metric: "hung", arm: "baseline", equals: 1}]'
    # shellcheck disable=SC2016
    hangs='report hung "$(pick 0 1)"'
    sided_scenario anywhere "{trials: 1, $symptom}" <<<"$hangs"
    sided_scenario recent "{trials: 1, requires: {jdk: \">=92\"}, $symptom}" <<<"$hangs"
    run_lab 1 anywhere.json recent.json --jdk old --jdk new
    says stdout "JDK 91.0.1 92.0.1 anywhere not affected affected recent unsupported affected"
    result_is '.matrix.rows[] | [.scenario, .cells[]]' \
        '["anywhere", "not affected", "affected"], ["recent", "unsupported", "affected"]'
    run_lab 1 anywhere.json --jdk old --jdk new
    says stdout "jdk 91.0.1 92.0.1 verdict not_met met"
}

@test "an absent symptom outweighs an undecided one, and one in some trials is sporadic" {
    sided_scenario both '{trials: 2, arms: {baseline: {}, fault: {}}, expect: [
        {shows: "symptom", metric: "hung", arm: "fault", equals: 1},
        {shows: "symptom", metric: "wall_time", arm: "fault", versus: "baseline", at_least: 2}]}' <<'SCRIPT'
report hung "$(pick 0 "$FAULTLAB_TRIAL")"
SCRIPT
    run_lab 1 both.json --jdk old --jdk new
    result_is '.matrix.rows[].cells[], entry.expectations[1].verdict' '"not affected", "sporadic", "inconclusive"'
}

@test "with no symptom to look for, a sweep of JDKs counts the verdicts" {
    need_jdk 21
    steps_scenario '{expect: [{metric: "size", arm: "baseline", at_most: 5}]}'
    run_lab 1 steps.json --sweep container.env.N=1,9 --jdk 17 --jdk "$JDK"
    faultlab 0 report out
    says stdout "Of 4 pairs of a scenario and a JDK, 2 met the expectations."
}

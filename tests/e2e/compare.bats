#!/usr/bin/env bats
# The rules of the gate. A stand-in workload reports figures of our choosing, and --gate keeps the
# runner's own timings out of the verdict.
load helpers
load compare-helpers

readonly COST='metrics: {cost: {unit: "count", better: "lower"}}'

# Writes cost.json. Its metric is about OLD or NEW, and varies over the rounds by up to SPREAD.
# Usage: cost_scenario OLD NEW SPREAD [JQ_OBJECT]
cost_scenario() {
    sided_scenario cost "{$COST} + ${4:-null}" <<SCRIPT
report cost \$((\$(pick $1 $2) + (FAULTLAB_TRIAL * 7 + \$(pick 0 3)) % 11 * $3 / 10))
SCRIPT
}

# Writes incident.json, whose symptom is that `fault` costs twice what `baseline` does.
# Usage: incident_scenario OLD_BASELINE OLD_FAULT NEW_BASELINE NEW_FAULT
incident_scenario() {
    sided_scenario incident '{title: "It drags", arms: {baseline: {}, fault: {}},
        expect: [{shows: "symptom", metric: "cost", arm: "fault", versus: "baseline", at_least: 2}]}' <<SCRIPT
[ "\$FAULTLAB_ARM" = fault ] && report cost \$(pick $2 $4) || report cost \$(pick $1 $3)
report steady 1
SCRIPT
}

@test "both JDKs run in the same shuffled rounds, and equal sides pass" {
    cost_scenario 1000 1000 10 '{arms: {a: {}, b: {}}}'
    compare 0 cost.json --gate cost --seed 1
    changes_are empty
    result_is '.kind, [.scenarios[] | .side, .arms.a.jdk.version]' '"compare", ["from", "91.0.1", "to", "92.0.1"]'
    # shellcheck disable=SC2016
    result_is '[.scenarios[] | .side as $side | .arms[].trials[] | .side = $side] | sort_by(.sequence) |
        (map(.round) | . == sort), (group_by(.round) | (map(length) | unique), (map(.[0].side) | unique))' \
        'true, [4], ["from", "to"]'
    says stdout "From JDK 91.0.1 to JDK 92.0.1" "Verdict: met"
    fits_the_terminal
}

@test "a metric fails beyond its tolerance, which the scenario can set" {
    cost_scenario 1000 1200 10
    compare 1 cost.json --gate cost
    changes_are '"metric_worse baseline cost"'
    result_is '.changes[0] | .low > 1.18, .high < 1.22, .tolerance' 'true, true, 0.05'
    says stdout "fails cost went from" "beyond the tolerance of 5%"
    compare 0 cost.json --gate cost --set metrics.cost.tolerance=25%
    changes_are empty
    compare 0 cost.json --gate cost --set metrics.cost.better=higher
    changes_are '"metric_better baseline cost"'
}

@test "a metric that is surely worse, but straddles the tolerance, exits 3" {
    cost_scenario 1000 1050 30 '{max_trials: 10}'
    compare 3 cost.json --gate cost
    changes_are '"metric_straddles baseline cost"'
    result_is 'entry.rounds' 10
}

@test "an undecided metric exits 3 if it is gated, and otherwise says what it could hide" {
    sided_scenario noisy "{$COST, max_trials: 8}" <<'SCRIPT'
report cost $((1000 + FAULTLAB_TRIAL % 3 * 400))
report steady 1
SCRIPT
    compare 3 noisy.json --gate cost
    changes_are '"metric_undecided baseline cost"'
    compare 0 noisy.json --gate steady --trials 8
    says stdout "the change that each could hide" "cost up to +80%"
}

@test "with --gate the other metrics only advise, and a slip in it is no pass" {
    sided_scenario two "{$COST, trials: 9}" <<'SCRIPT'
report cost "$(pick 100 200)"
report steady 1
SCRIPT
    compare 0 two.json --gate steady
    says stdout "advice cost went from 100 to 200: +100%, beyond"
    compare 3 two.json --gate stedy --trials 1
    says stdout "--gate names stedy, but no arm that works on both sides has numbers for it."
    faultlab 2 compare --from old --to new cpu-shares-ignored --gate thraeds
    says stderr 'unknown metric "thraeds"' threads
}

@test "too few rounds exit 3, and say how many it takes" {
    cost_scenario 1000 2000 10 '{trials: 3, max_trials: 3}'
    compare 3 cost.json
    changes_are '"too_few_rounds baseline"'
    says stderr "max_trials is 3"
    says stdout "no verdict on them is possible before round"
}

@test "rounds go only to the arms with something undecided" {
    sided_scenario paced "{$COST, max_trials: 12, arms: {quiet: {}, noisy: {}}}" <<'SCRIPT'
[ "$FAULTLAB_ARM" = quiet ] && report cost 1000 || report cost $((1000 + FAULTLAB_TRIAL % 3 * 400))
SCRIPT
    compare 3 paced.json --gate cost
    result_is '.scenarios[] | [.arms[].trials | length]' '[5, 12], [5, 12]'
}

@test "an incident is new, cured or worse, and no change if both sides agree" {
    incident_scenario 10 10 10 50
    compare 1 incident.json --gate steady
    changes_are '"incident_exposed fault cost"'
    says stdout "fails New: It drags." "Old: cost in fault is 1 times" "New: cost in fault is 5 times"
    incident_scenario 10 50 10 10
    compare 0 incident.json --gate steady
    changes_are '"incident_cured fault cost"'
    incident_scenario 10 50 50 50
    compare 1 incident.json --gate steady
    changes_are '"incident_worsened fault cost"'
    says stdout "the baseline has got as bad as the fault"
    for fault in 10 50; do
        incident_scenario 10 "$fault" 10 "$fault"
        compare 0 incident.json --gate steady
        changes_are empty
    done
}

@test "an exit that an expectation judges is a measurement, and any other is a break" {
    sided_scenario exits '{arms: {fine: {}, dies: {}}}' <<'SCRIPT'
report steady 1
[ "$FAULTLAB_ARM" = fine ] || { echo "last words"; exit "$(pick "${OLD_CODE:-0}" "${NEW_CODE:-7}")"; }
SCRIPT
    compare 1 exits.json --gate steady
    changes_are '"arm_broke dies"'
    says stdout "It worked, and now breaks" "| last words"
    result_is '.scenarios[1].arms.fine.trials | length' 5
    compare 5 exits.json --gate steady --set 'container.env={"OLD_CODE": "7"}'
    changes_are '"arm_broken_on_both dies"'
    compare 0 exits.json --gate steady --set 'container.env={"OLD_CODE": "7", "NEW_CODE": "0"}'
    changes_are '"arm_repaired dies"'
    judged='expect=[{"shows": "symptom", "metric": "exit_code", "arm": "dies", "equals": 7}]'
    compare 1 exits.json --gate steady --set "$judged"
    changes_are '"incident_exposed dies exit_code"'
    compare 0 exits.json --gate steady --set "$judged" --set 'container.env={"OLD_CODE": "7"}'
    changes_are empty
}

@test "an expectation that was met and now fails exits 1, and one that always failed does not" {
    cost_scenario 1000 1020 0 '{expect: [{shows: "cure", metric: "cost", arm: "baseline", at_most: 1010}]}'
    compare 1 cost.json --gate cost
    changes_are '"expectation_failed baseline cost"'
    compare 0 cost.json --gate cost --set expect.0.at_most=900
    changes_are '"expectation_fails_on_both baseline cost"'
}

@test "two arms are compared in the same way" {
    script_scenario arms "{$COST, trials: 5, arms: {before: {}, after: {}, other: {}}}" <<'SCRIPT'
[ "$FAULTLAB_ARM" = before ] && report cost 100 || report cost 150
SCRIPT
    faultlab 1 compare --from-arm before --to-arm after arms.json --gate cost -o out
    changes_are '"metric_worse after cost"'
    result_is '.scenarios[].arms | keys' '["before"], ["after"]'
    says stdout "From arm before to arm after"
    faultlab 2 compare --from-arm before --to-arm later arms.json
    says stderr later after
    faultlab 2 compare --from-arm before arms.json
    says stderr "give both --from-arm and --to-arm"
}

@test "it exits 4 when nothing could be compared" {
    cost_scenario 1 1 0
    compare 4 cost.json --set 'requires={"jdk": ">=92"}'
    says stdout "It cannot run on the old side" "Compared 0 of 1 scenario"
    compare 4 cost.json --set "arms={\"pinned\": {\"jdk\": \"$PWD/old\"}}"
    says stdout "every arm pins its JDK"
    faultlab 4 compare --from old --to 99 cost.json -o missing
    says stdout "no JDK 99 was found"
}

@test "the drafted accept file needs a reason, and then accepts that change and no larger one" {
    cost_scenario 1000 1200 10
    compare 1 cost.json --gate cost
    says stdout "copy it from out/accept.yaml"
    cp out/accept.yaml accept.yaml
    compare 2 cost.json --gate cost --accept accept.yaml
    says stderr "accept.yaml" "reason" "say why the change is acceptable"
    sed -i 's/reason: .*/reason: We pay for it.\r/; s/metric: .*/metric: " Cost"/' accept.yaml
    compare 0 cost.json --gate cost --accept accept.yaml
    says stdout "accepted cost went from" "Reason: We pay for it."
    cost_scenario 1000 1500 10
    compare 1 cost.json --gate cost --accept accept.yaml
    says stderr "this accepts no change of this comparison"
    cost_scenario 1000 1200 10
    fake_jdk new 93.0.1
    compare 1 cost.json --gate cost --accept accept.yaml
}

@test "--dry-run says how long it may take, and starts nothing" {
    cost_scenario 1 1 0 '{trial_time: "30s", arms: {a: {}, b: {}}}'
    compare 0 cost.json --gate cost --dry-run
    says stdout "cost 2 x 2 7 to 20 14 to 40 min" "it may take 14 to 40 min. Nothing was started."
    [ ! -e out ]
}

@test "the default suite is what is tagged upgrade, and none of it hides a change of JDK" {
    fake_jdk old 91.0.1
    fake_jdk new 92.0.1
    compare 0 --dry-run --json
    json_is stdout '[.comparison.forecast[].scenario] | sort' \
        "$(jq -s 'map(select(.tags | index("upgrade")).name) | sort' "$STAGE"/scenarios/*.json)"
    never_says stderr "passing over"
    cp -r "$STAGE"/{faultlab,plugins,scenarios} .
    jq '.tags += ["upgrade"]' "$STAGE/scenarios/cpu-shares.json" >scenarios/cpu-shares.json
    STAGE=$PWD compare 0 --dry-run --json
    json_is stdout '[.comparison.forecast[].scenario] | index("cpu-shares")' null
    says stderr "cpu-shares.json, which would hide a change of JDK"
    compare 0 cpu-shares --dry-run
    says stderr "cpu-shares.json is tagged mimics-old-jdk"
}

@test "an interrupted comparison is aborted, and leaves nothing" {
    sided_scenario endless '{}' <<<'touch running; sleep 600'
    start_faultlab compare --from old --to new endless.json -o out
    await test -e running
    kill -TERM "$PID"
    expect_exit 6
    result_is '.verdict, .complete' '"aborted", false'
}

@test "diff judges two stored results, and warns when hosts or scenarios differ" {
    cost_scenario 1000 1200 10 '{trials: 6}'
    faultlab 0 run cost.json --jdk old -o before
    faultlab 0 run cost.json --jdk new -o after
    faultlab 1 diff before after/result.json --gate cost -o out
    changes_are '"metric_worse baseline cost"'
    never_says stderr warning
    faultlab 0 diff after before --gate cost
    says stdout "better cost went from" "not shuffled together"
    jq '.host.kernel = "5.5" | .scenarios[0].scenario.timeout = 9' before/result.json >moved.json
    faultlab 0 diff before moved.json --gate cost
    says stderr "the hosts differ" "the new has kernel 5.5" "the scenario cost differs"
    jq '.scenarios[0].name = "other"' before/result.json >other.json
    faultlab 4 diff before other.json
    says stderr "only the new result has other"
    head -c 200 before/result.json >cut.json
    faultlab 2 diff before cut.json
    says stderr "cut.json is not a whole result"
}

@test "the manual's CI job and accept file are taken as they are written" {
    fake_jdk old 21.0.1
    fake_jdk new 25.0.1
    mkdir faultlab
    ln -s "$STAGE" faultlab/build
    step=$(code_in_doc upgrades yml | sed -n '/sudo /,/--output/{s/sudo //; p}')
    for accepted in 'accept: []' "$(code_in_doc upgrades yaml)"; do
        echo "$accepted" >jvm-upgrade.yaml
        JAVA_HOME_21_X64=old JAVA_HOME_25_X64=new bash -ec "$step --dry-run" >stdout
        says stdout "From JDK 21.0.1 to JDK 25.0.1" vthread-pinning "Nothing was started."
    done
}

#!/usr/bin/env bats
# Rounds, every verdict, and what must never pass for green.
load helpers

# Two arms whose metric `v` is a bash expression of the round, n.
ratio_scenario() {
    script_scenario ratio '{trials: 5, arms: {baseline: {container: {env: {V: "'"$1"'"}}},
        fault: {container: {env: {V: "'"$2"'"}}}},
        expect: [{shows: "symptom", metric: "v", arm: "fault", versus: "baseline", '"$3"'}]}' <<'SCRIPT'
n=$FAULTLAB_TRIAL
report v $((V))
SCRIPT
}

@test "met: the whole interval is on the right side" {
    ratio_scenario '10 + n' '40 + n' 'at_least: 2'
    run_lab 0 ratio.json
    # Of 25 pairs, the bounds are the second lowest and the second highest.
    result_is 'entry.rounds, (entry.expectations[0] | .verdict, .ratio)' '5, "met", 3.5'
    result_is 'entry.expectations[0] | .low * 14, .high * 10 | round' '41, 43'
    result_is '.faultlab_result, .kind, .verdict, .complete' '1, "run", "met", true'
    says stdout "baseline fault v 12 42" "The symptom appeared." "Verdict: met"
    says stderr "ratio: round 1 of 5"
}

@test "not_met: the whole interval is on the wrong side" {
    ratio_scenario '10 + n' '10 + n' 'at_least: 2'
    run_lab 1 ratio.json
    result_is '.verdict, entry.rounds' '"not_met", 5'
    says stdout "The symptom did not appear."

    jq '.expect += [.expect[0] | .shows = "cure"]' ratio.json >uncured.json
    run_lab 1 uncured.json
    says stdout "The cure's bounds do not hold, but without the symptom that proves nothing."
}

@test "inconclusive: more rounds, up to max_trials, do not settle it" {
    ratio_scenario '10' 'n % 2 ? 10 : 40' 'at_least: 2'
    run_lab 3 ratio.json --set max_trials=8
    result_is '.verdict, entry.rounds' '"inconclusive", 8'
}

@test "too few trials earn more rounds, or are inconclusive" {
    ratio_scenario 10 40 'at_least: 2'
    run_lab 3 ratio.json --trials 2 --set max_trials=4
    run_lab 0 ratio.json --trials 2
    result_is entry.rounds 5
}

@test "bounds are inclusive, zero against zero is 1, and an unbounded ratio is inf" {
    ratio_scenario 4 4 'at_most: 1'
    run_lab 0 ratio.json
    ratio_scenario 0 0 'at_least: 1, at_most: 1'
    run_lab 0 ratio.json
    ratio_scenario 0 3 'at_least: 100'
    run_lab 0 ratio.json
    result_is 'entry.expectations[0] | .ratio, .low, .high' '"inf", "inf", "inf"'
}

@test "a plain bound holds in every trial or for the median, and takes units and text" {
    script_scenario plain '{trials: 3, metrics: {delay: {unit: "seconds"}}, expect: [
        {metric: "delay", at_most: "250ms"},
        {metric: "delay", of: "median", at_least: "100ms", at_most: "250ms"},
        {metric: "size", equals: "1Ki"},
        {metric: "collector", equals: "G1 GC"},
        {metric: "collector", contains: "Serial"}]}' <<'SCRIPT'
report delay "0.$((FAULTLAB_TRIAL + 1))"
printf 'size\t1024\r\n\r\ncollector G1 GC' >>"$FAULTLAB_METRICS"
SCRIPT
    run_lab 1 plain.json
    result_is '[entry.expectations[].verdict]' '["not_met", "met", "met", "met", "not_met"]'
    says stdout "misses in 1 of 3 trials"
}

@test "rounds are shuffled from the recorded seed" {
    script_scenario order '{trials: 6, arms: {a: {}, b: {}, c: {}}}' <<'SCRIPT'
echo "$FAULTLAB_TRIAL$FAULTLAB_ARM" >>seen
SCRIPT
    for seed in 1 2 1; do
        run_lab 0 order.json --seed "$seed"
        result_is .seed "$seed"
        paste -sd' ' seen >>orders
        [ "$(sort seen | paste -sd' ')" = "$(echo {0..5}{a,b,c})" ]
        [ "$(cut -c1 seen)" = "$(cut -c1 seen | sort)" ]
        rm seen
    done
    [ "$(sed -n 1p orders)" = "$(sed -n 3p orders)" ]
    [ "$(sed -n 1p orders)" != "$(sed -n 2p orders)" ]
}

@test "without expectations it only measures, and says so" {
    scenario measure '{}'
    run_lab 0 measure.json
    says stdout "Nothing was checked"
    result_is '["wall_time", "cpu_time", "oom_kills", "throttled_periods", "throttled_time",
        "exit_code", "timed_out"] - (metrics | keys)' '[]'
}

@test "a workload that fails is an error, unless that arm's exit_code is judged" {
    scenario exits '{arms: {baseline: {}, other: {params: {argv: ["true"]}}}}' 'echo last words; exit 3'
    run_lab 5 exits.json
    says stdout "exited with status 3" "| last words"
    run_lab 5 exits.json --set 'expect=[{"metric": "exit_code", "arm": "other", "equals": 0}]'
    run_lab 0 exits.json --set 'expect=[{"metric": "exit_code", "arm": "baseline", "equals": 3}]'
}

@test "a program that cannot start is an error, whatever is judged" {
    scenario absent '{params: {argv: ["no-such-program"]}, expect: [{metric: "exit_code", at_least: 1}]}'
    run_lab 5 absent.json
    says stdout 'cannot start "no-such-program"' "install it"
    printf '#!/bin/sh\r\ntrue\r\n' >crlf.sh
    printf '#!/no/such/shell\n' | tee orphan.sh >plain.sh
    chmod +x crlf.sh orphan.sh
    for case in './crlf.sh|save it with LF' './orphan.sh|install the interpreter' \
        './plain.sh|chmod +x' 'crlf.sh|start it with "./"' 'echo hi|an item of its own'; do
        run_lab 5 absent.json --set "params.argv.0=${case%|*}"
        says stdout "${case#*|}"
    done
}

@test "a timeout is an error, unless timed_out is judged" {
    scenario slow '{timeout: "200ms", params: {argv: ["sleep", "600"]}}'
    run_lab 5 slow.json
    says stdout "timed out after 200 ms"
    run_lab 0 slow.json --set 'expect=[{"metric": "timed_out", "equals": 1}]'
}

@test "over 1% of failed requests is an error, unless errors are judged" {
    scenario requests '{container: {env: {N: 2}}}' "report requests 100; report errors \$N"
    run_lab 5 requests.json
    says stdout "2% of requests failed"
    run_lab 0 requests.json --set container.env.N=1
    run_lab 0 requests.json --set 'expect=[{"metric": "errors", "at_most": 2}]'
}

@test "request figures that cannot show the share that failed are an error" {
    for case in 'report error_rate 50%|error_rate is "50%"' \
        'report errors 50; report requests 1,000|requests is "1,000"' \
        'report errors -1; report requests 10|errors is "-1"' \
        'report errors 50|out of no known total' \
        'report errors 0; report requests 0|no request was made' \
        'report errors 5; report requests 10|an expectation on errors' \
        'report error_rate 0.5|an expectation on error_rate'; do
        scenario figures '{}' "${case%|*}"
        run_lab 5 figures.json
        says stdout "${case#*|}"
    done
    run_lab 0 figures.json --set 'expect=[{"metric": "error_rate", "at_least": "40%"}]'
}

@test "an expectation that is not run excuses nothing" {
    scenario excuse '{arms: {a: {}, b: {optional: true, requires: {numa_nodes: 1000}}}, expect: [
        {metric: "exit_code", arm: "a", versus: "b", at_least: 1},
        {metric: "timed_out", arm: "a", equals: 0}]}' 'kill -SEGV $$'
    run_lab 5 excuse.json
    says stdout "exited with status 139 (SIGSEGV)"
}

@test "a median does not hide the trials around it" {
    scenario median '{trials: 3, expect: [{metric: "exit_code", of: "median", equals: 0}]}' \
        "exit \$((FAULTLAB_TRIAL == 1))"
    run_lab 0 median.json
    says stdout "has a median of 0 (trials range from 0 to 1)"
}

@test "a bound converts to the metric's own unit, and contains keeps a version's digits" {
    scenario own '{metrics: {delay: {unit: "ms"}, heap: {unit: "MiB"}}, expect: [
        {metric: "delay", equals: "1.5s"}, {metric: "heap", equals: "1Gi"},
        {metric: "version", contains: "1.10"}]}' \
        'report delay 1500; report heap 1024; report version 1.10'
    run_lab 0 own.json
    result_is '[entry.expectations[].equals], metrics.version' '[1500, 1024, null], "1.10"'
}

@test "a judged metric that is missing, broken or forged is an error" {
    judged='{expect: [{metric: "p99", at_most: 1}]}'
    for case in 'report p98 1|was not reported' 'report p99 nan|not a finite number' \
        'report p99 fast|is the text "fast"' 'report p99|has no value' \
        'report p99 1; report oom_kills 0|measures "oom_kills" itself'; do
        scenario metric "$judged" "${case%|*}"
        run_lab 5 metric.json
        says stdout "${case#*|}"
    done
}

@test "unmet requirements are unsupported, but an optional arm is only not run" {
    scenario needs '{arms: {baseline: {}, large: {requires: {numa_nodes: 1000}}}, expect: [
        {metric: "exit_code", arm: "baseline", equals: 0},
        {metric: "exit_code", arm: "large", equals: 0}]}'
    run_lab 4 needs.json
    says stdout "requires 1000 NUMA nodes"
    run_lab 0 needs.json --set arms.large.optional=true
    result_is '[entry.expectations[].verdict], entry.arms.large.status' '["met", "not_run"], "not_run"'
    says stdout "large not run" "hold, in the arms that ran"
    run_lab 4 needs.json --set arms.large.optional=true --set expect.0=null
    scenario other "{requires: {cgroup: $((3 - $(cgroup_version)))}}"
    run_lab 4 other.json
    scenario flag '{requires: {jvm_flags: ["NoSuchFlag"]}}'
    run_lab 4 flag.json
    says stdout NoSuchFlag
}

@test "a run goes on past a bad scenario, and exits with the worst verdict" {
    scenario met '{tags: ["quick"]}'
    scenario unsupported '{requires: {numa_nodes: 1000}}'
    scenario inconclusive '{max_trials: 1, arms: {a: {}, b: {}},
        expect: [{metric: "wall_time", arm: "a", versus: "b", at_most: 2}]}'
    scenario not_met '{expect: [{metric: "exit_code", equals: 1}]}'
    scenario error '{params: {argv: ["false"]}}'
    run_lab 4 unsupported.json met.json
    run_lab 3 inconclusive.json unsupported.json
    run_lab 1 not_met.json inconclusive.json
    "$STAGE/faultlab" schema >schema.json
    run_lab 5 .
    result_is '[.scenarios[] | select(.name == .verdict)] | length' 5
    run_lab 0 . --tag quick
    result_is '[.scenarios[].name]' '["met"]'
}

@test "a result is never overwritten" {
    scenario twice '{}'
    run_lab 0 twice.json
    cp out/result.json before
    faultlab 2 run twice.json -o out
    faultlab 2 run twice.json -o out --dry-run
    cmp before out/result.json
    faultlab 0 run twice.json
    faultlab 0 run twice.json
    [ "$(find faultlab-results -name result.json | wc -l)" -eq 2 ]
}

@test "a flood of output keeps its head and tail within 64 MiB" {
    scenario flood '{}' 'echo head; head -c 100M /dev/zero; printf "\ntail\n"'
    run_lab 0 flood.json
    log=out/$(jq -r '.scenarios[0].arms.baseline.trials[0].files[0]' out/result.json)
    [ "$(head -c 4 "$log") $(tail -n 1 "$log")" = "head tail" ]
    [ "$(stat -c %s "$log")" -le $((64 << 20)) ]
}

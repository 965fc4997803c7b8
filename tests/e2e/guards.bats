#!/usr/bin/env bats
# shellcheck disable=SC2016 # What is in single quotes is for jq, or for a workload's shell.
# A guard that trips lifts the fault, keeps the evidence and ends the whole run.
load helpers
load service-helpers
load staging-helpers
load report-helpers

# Writes lines.json, whose workload reports these values of `depth`, and then the last for good.
reporting_scenario() {
    script_scenario lines "{abort_if: $1}" <<SCRIPT
for value in $2; do report depth \$value; sleep 0.1; done
${3:-while :; do report depth \$value; sleep 0.1; done}
SCRIPT
}

# bats test_tags=root-only
@test "failing requests trip it: the fault is lifted, the evidence kept, and nothing more runs" {
    start_target
    running_scenario '{ready: {url: at("/status/200")}, load: {url: at("/fail/2"), duration: "10m"}}' \
        '{target: tight, trials: 3, neighbors: {hog: {tool: "stress-ng", options: {cpu: 1, "cpu-load": 10}}},
          abort_if: {metric: "error_rate", above: "20%", for: "300ms"}}'
    scenario later '{}' 'touch later-ran'
    run_lab 6 running.json later.json --allow-host
    is_as_it_was
    [ ! -e later-ran ]
    says stderr 'a guard tripped in running, arm "baseline", trial 0: error_rate was above 20% for 300 ms'
    result_is '.verdict, .complete, [.scenarios[].verdict]' '"aborted", false, ["aborted", "aborted"]'
    result_is '.abort | .cause, .metric, .above, .value > 0.2, .silent, .source' \
        '"guard", "error_rate", 0.2, true, false, "plugin"'
    result_is 'entry.arms.baseline.trials | length, (.[0] | .status, (.neighbors | keys), .metrics.target_exits)' \
        '1, "aborted", ["hog"], 0'
    [ "$(wc -l <out/running/baseline/0-error_rate.csv)" -gt 2 ]
    says out/report.md "a guard tripped"
    machines_accept_the_reports
}

@test "a program's own lines are live, and a bound must be passed for the whole of its time" {
    reporting_scenario '{metric: "depth", above: 5}' '1 5 6'
    run_lab 6 lines.json
    result_is .abort.value 6
    reporting_scenario '[{metric: "depth", above: 5}, {metric: "depth", below: 2}]' '3 2 1'
    run_lab 6 lines.json
    result_is '.abort | .below, .value' '2, 1'
    reporting_scenario '{metric: "depth", above: 5, for: "1m"}' '9 9 1 9' true
    run_lab 0 lines.json
}

# bats test_tags=plain-only
@test "a series that falls silent trips it, and so does one that never came" {
    reporting_scenario '{metric: "depth", above: 5}' 1 'sleep 600'
    run_lab 6 lines.json
    result_is .abort.silent true
    says stderr "depth was silent for 2 s"
    run_service 6 '{load: {url: "/status/200", duration: "10m"}}' '{abort_if: {metric: "startup_time", above: "1s"}}'
    says stderr "The live series were" error_rate
}

# bats test_tags=plain-only
@test "a service that hangs trips it too, and is published as the one that failed" {
    service_scenario '{load: {url: "/ignore/1", duration: "10m"}}' '{abort_if: {metric: "error_rate", above: 0.2, for: "2s"}}'
    faultlab 6 run service.json --results results
    says stderr "the service answered none of"
    faultlab 0 publish results --textfile hung.prom --exit-status 6
    [ "$(grep '^faultlab_schedule_outcome.* 1$' hung.prom)" = 'faultlab_schedule_outcome{schedule="hung",outcome="service_failed"} 1' ]
}

# bats test_tags=plain-only,real-speed
@test "it is armed only in the window, and neither the load's start nor one last slow request trips it" {
    run_service 0 '{argv: script("sleep 2.2; exec $0 $PORT"),
        load: {url: "/ignore/110", duration: "1.2s", request_timeout: "3.5s"}}' \
        '{abort_if: [{metric: "error_rate", above: 0.5}, {metric: "requests", below: 25}], expect: [{metric: "errors", equals: 1}]}'
}

@test "the page draws the trial in which it tripped, and not a typical one" {
    script_scenario late '{trials: 3, abort_if: {metric: "depth", above: 5}}' <<'SCRIPT'
for value in 1 2 3 $((FAULTLAB_TRIAL * 9)); do report depth "$value"; done
SCRIPT
    run_lab 6 late.json
    says out/report.html "trial 1: aborted" "peak 9"
}

@test "one that saw nothing in a short window says so" {
    scenario short '{abort_if: {metric: "depth", above: 5}}'
    run_lab 0 short.json
    result_says "closed before the guard on depth had seen a value"
}

@test "the host's memory and disk are looked at before the fault begins" {
    for metric in host.free_memory host.free_disk; do
        scenario full '{abort_if: {metric: "'$metric'", below: "100%"},
            neighbors: {hog: {tool: "stress-ng", options: {cpu: 1}}}}' 'touch ran'
        run_lab 6 full.json
        result_is '.abort | .metric, .source' "\"$metric\", \"host\""
        result_is 'entry.arms.baseline.trials[0] | .window, .neighbors' 'null, {}'
        [ ! -e ran ]
    done
}

@test "a secret stays out of its message" {
    scenario secret '{abort_if: {metric: "host.free_disk", below: "100Ti"},
        neighbors: {disk: {tool: "fio", dir: "${env:PLACE}"}}}'
    launch_through env PLACE=/dev/shm
    run_lab 6 secret.json --allow-host
    never_says out /dev/shm
    never_says stderr /dev/shm
    says stderr "host.free_disk at"
}

@test "pressure on the host trips it" {
    [ -r /proc/pressure/cpu ] || skip "this kernel counts no pressure"
    scenario pressed '{abort_if: {metric: "host.cpu_pressure", above: "5%"}}' \
        'while :; do :; done & while :; do :; done'
    launch_through taskset --cpu-list "$(awk -F '[\t,-]' '/^Cpus_allowed_list/ { print $2 }' /proc/self/status)"
    run_lab 6 pressed.json
    result_is '.abort.metric, (entry.arms.baseline.trials[0].series | has("host.cpu_pressure"))' '"host.cpu_pressure", true'
}

# Both are stood in for in a mount namespace of the test's: a small disk, and a /proc/meminfo.
# bats test_tags=root-only
@test "memory and disk are guarded by default, until a scenario says otherwise" {
    mkdir small
    scenario filling '{}' 'head -c 7900K /dev/zero >small/filler; sleep 0.3'
    launch_through unshare --mount sh -c 'mount -t tmpfs -o size=8M none small && exec "$@"' sh
    faultlab 6 run filling.json -o small/out --set 'params.argv=["sh", "-c", "head -c 7900K /dev/zero >small/filler; sleep 600"]'
    says stderr "host.free_disk at $PWD/small/out was below" "on by default"
    faultlab 0 run filling.json -o small/out --set 'abort_if={"metric": "host.free_disk", "below": 0}'

    printf 'MemTotal: 8000000 kB\nMemAvailable: 300000 kB\n' >meminfo
    launch_through unshare --mount sh -c 'mount --bind meminfo /proc/meminfo && exec "$@"' sh
    scenario plain '{}'
    run_lab 6 plain.json
    says stderr "host.free_memory was below 391 MiB"
    run_lab 0 plain.json --set 'abort_if={"metric": "host.free_memory", "below": "200Mi"}'
}

@test "a guard that cannot work is refused, with its place and the cure" {
    while IFS='|' read -r guard phrase; do
        scenario bad "{abort_if: $guard}"
        faultlab 2 validate bad.json
        says stderr "bad.json:" abort_if "$phrase"
    done <<'CASES'
{metric: "eror_rate", above: 0.2}|did you mean "error_rate"?
{metric: "host.memory", below: "1Gi"}|unknown series
{metric: "wall_time", above: 1}|known only once a trial has ended
{metric: "error_rate", above: 20}|did you mean "20%"?
{metric: "error_rate"}|add "above" or "below"
[{metric: "depth", above: 1, below: 2}]|swap them
{metric: "host.free_disk", below: 0.1}|add a unit
{metric: "target.cpu", above: 1}|it takes target
{metric: "depth", over: 1}|unknown key "over"
{above: 1}|the key "metric" is missing
CASES
}

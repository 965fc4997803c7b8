#!/usr/bin/env bats
# The open-loop load generator. Unless a test says otherwise, it sends 100 requests in a second.
# A bound on latency here is a floor that follows from the schedule, so no machine is too slow.
load helpers
load load-helpers

COUNTS='metrics | .requests, .errors, .unfinished'
CAUSES='entry.arms.baseline.trials[0].findings[].details'

# Usage: series_is NAME FILTER EXPECTED, on the array of its values.
series_is() {
    tail -n +2 "out/load/baseline/0-$1.csv" | cut -d, -f2 | jq -s . >series.json
    json_is series.json "${@:2}"
}

await_series() {
    await test -s "out/load/baseline/0-$1.csv"
}

pause_generator_for_a_second() {
    local generator
    await_series overdue
    generator=$(own_processes '^fl-plugin')
    kill -STOP "$generator"
    sleep 1
    kill -CONT "$generator"
}

@test "every scheduled request is sent once, on connections that are reused" {
    start_server
    run_load 0 "$SERVER/status/200" '{rate: 200, duration: "1.1s"}'
    result_is "($COUNTS, .error_rate), $CAUSES" '220, 0, 0, 0'
    result_is 'metrics | [0, .latency_p50, .latency_p99, .latency_max] | . == sort, .[1] > 0' \
        'true, true'
    result_is 'entry.arms.baseline.trials[0].series | keys[] | select(startswith("cgroup.") | not)' '"error_rate", "errors",
        "latency_max", "latency_p50", "latency_p99", "overdue", "requests", "unfinished"'
    server_saw '.requests, .connections < .requests / 2' '220, true'
}

@test "a stall delays no request, and counts against each one that it held" {
    start_server
    # The 80th request is due at 790 ms. The first waits that long, and half wait 290 ms or more.
    run_load 0 "$SERVER/stall/80" '{}'
    result_is "$COUNTS, .latency_max >= 0.79, .latency_p99 >= 0.78, .latency_p50 >= 0.29" \
        '100, 0, 0, true, true, true'
    server_saw '.requests, .connections >= 80' '100, true'
}

@test "thousands of requests can wait at once, whatever the soft descriptor limit" {
    start_server
    launch_through prlimit --nofile=256:4096
    run_load 0 "$SERVER/stall/2000" '{rate: 500, duration: "4s"}'
    result_is "$COUNTS" '2000, 0, 0'
    server_saw '.connections' '2000'
}

@test "fast 500s pass no latency bound" {
    local bound='{metric: "latency_p99", at_most: "1h"}'
    start_server
    run_load 5 "$SERVER/status/500" '{}' "$bound"
    says stdout "100% of requests failed" "status 500 (100)"
    run_load 5 "$SERVER/status/500" '{}' "$bound"', {metric: "error_rate", equals: 1}'
    says stdout '"latency_p99" was not reported'
}

@test "errors are counted exactly, and over 1% of them is an error" {
    start_server
    run_load 0 "$SERVER/fail/100" '{}'
    result_is "($COUNTS, .error_rate), $CAUSES" '100, 1, 0, 0.01, {"status 500": 1}'
    run_load 5 "$SERVER/fail/50" '{}'
    says stdout "2% of requests failed"
}

@test "expect_status replaces 2xx" {
    start_server
    run_load 0 "$SERVER/status/404" '{duration: "0.1s", expect_status: 404}'
    result_is "$COUNTS" '10, 0, 0'
    run_load 0 "$SERVER/fail/2" '{duration: "0.1s", expect_status: ["2xx", "500-503"]}'
    result_is "$COUNTS" '10, 0, 0'
    run_load 5 "$SERVER/status/200" '{duration: "0.1s", expect_status: "4xx"}'
    result_is "$CAUSES" '{"status 200": 10}'
    run_load 2 "$SERVER/status/200" '{expect_status: "ok"}'
    says stderr "params.expect_status" '"ok" is not an HTTP status'
}

@test "neither a redirect nor a proxy is followed" {
    start_server
    launch_through env "http_proxy=$REFUSING" "ALL_PROXY=$REFUSING" no_proxy= NO_PROXY=
    run_load 5 "$SERVER/status/302" '{duration: "0.1s"}'
    result_is "$CAUSES" '{"status 302": 10}'
    server_saw '.requests' '10'
}

@test "refused connections are errors, and have no latency" {
    start_server
    run_load 0 "$REFUSING/" '{}' '{metric: "error_rate", equals: 1}'
    result_is "($COUNTS, has(\"latency_p50\", \"latency_p99\", \"latency_max\")), $CAUSES" \
        '100, 100, 0, false, false, false, {"could not connect": 100}'
}

@test "a request whose connection is reset is an error, and is not sent again" {
    start_server
    run_load 5 "$SERVER/reset/10" '{}'
    result_is "($COUNTS), $CAUSES" '100, 10, 0, {"connection lost": 10}'
    server_saw '.requests' '100'
}

@test "a server that announces the end of a connection causes no error" {
    start_server
    run_load 0 "$SERVER/close/1" '{duration: "0.5s"}'
    result_is "$COUNTS" '50, 0, 0'
    server_saw '.requests, .connections' '50, 50'
}

@test "unanswered requests are given up, and their wait is latency" {
    start_server
    run_load 5 "$SERVER/ignore/10" '{request_timeout: "2s"}'
    result_is "($COUNTS, .latency_p99 >= 2), $CAUSES" '100, 10, 10, true, {unfinished: 10}'
    says stdout "10% of requests failed"
}

@test "a silent server shows in the series as rising latency, before any request ends" {
    start_server
    run_load 0 "$SERVER/ignore/1" '{request_timeout: "3s"}' '{metric: "errors", equals: 100}'
    series_is requests '.[:5] | unique' '[0]'
    series_is latency_max '.[:10] | . == unique, length, .[9] >= 1' 'true, 10, true'
    series_is latency_p50 'max >= 2' 'true'
    series_is overdue 'max, last' '100, 0'
    series_is error_rate 'unique' '[1]'
}

@test "the series forget a stall once it is a second old" {
    start_server
    run_load 0 "$SERVER/stall/100" '{duration: "3.5s"}'
    series_is latency_max 'max >= 0.99, last < max' 'true, true'
    series_is requests 'last < 250' 'true'
}

@test "a generator that is paused for a second fails the trial" {
    start_server
    start_load "$SERVER/status/200" '{duration: "1m", max_lag: null}'
    pause_generator_for_a_second
    expect_exit 5
    says stdout "could not keep its schedule of 100 requests a second" "raise max_lag"
    result_is 'metrics | .schedule_lag > 0.5, has("latency_p99", "requests")' 'true, false, false'
}

@test "a pause within max_lag loses no request, and counts as their latency" {
    start_server
    start_load "$SERVER/status/200" '{duration: "4s"}'
    pause_generator_for_a_second
    expect_exit 0
    result_is "$COUNTS, .latency_max >= 0.9, .schedule_lag >= 0.9" '400, 0, 0, true, true'
}

@test "an impossible rate fails the trial" {
    start_server
    run_load 5 "$SERVER/status/200" '{rate: 1000000, duration: "1m", max_lag: "50ms"}'
    says stdout "could not keep its schedule of 1000000 requests a second" "lower rate"
}

@test "running out of descriptors is the generator's failure, which nothing excuses" {
    start_server
    launch_through prlimit --nofile=128:128
    run_load 5 "$SERVER/ignore/1" '{duration: "1m"}' '{metric: "error_rate", at_most: 1}'
    says stdout "the load generator ran out of file descriptors" "ulimit -n"
    result_is 'metrics | has("errors")' 'false'
}

@test "another thread can send points, and cut the schedule short" {
    local sent
    start_server
    start_load "$SERVER/status/200" '{duration: "5m", cut_short: true}'
    await_series overdue
    await_series second_thread
    touch cut
    expect_exit 0
    sent=$(jq '.scenarios[0].arms.baseline.trials[0].metrics.requests' out/result.json)
    series_is second_thread 'unique' '[1]'
    server_saw '.requests, .requests < 30000' "$sent, true"
}

#!/usr/bin/env bats
# The load generator's targets. They need a quiet machine, so `make test` leaves them out.
load ../e2e/helpers
load ../e2e/load-helpers

RATE=5000
SHORT_SECONDS=6
LONG_SECONDS=60
ACHIEVED_SHARE_MIN=0.99
MEMORY_RATIO_MAX=1.2
STALL_SECONDS=2
STALLED_RUN_SECONDS=20

allowed_cpus() {
    local range
    for range in $(taskset -cp $$ | sed 's/.*: //; s/,/ /g'); do
        seq "${range%-*}" "${range#*-}"
    done
}

# Usage: hold_rate_for SECONDS PATH. Leaves the trial's metrics in SECONDS.json.
# The rate is the one at which the server saw requests come, not the generator's word for it.
hold_rate_for() {
    start_server taskset -c "$(allowed_cpus | head -n 1)"
    launch_through taskset -c "$(allowed_cpus | tail -n 1)"
    run_load 0 "$SERVER$2" "{rate: $RATE, duration: $1, max_lag: null}"
    server_saw '.requests' "$((RATE * $1))"
    jq -s '.[0].scenarios[0].arms.baseline.trials[0].metrics +
        (.[1] | {achieved_rate: ((.requests - 1) / .seconds)})' out/result.json server.json >"$1.json"
    jq -r --arg seconds "$1" 'def tenths: . * 10 | round / 10;
        "# \($seconds) s: \(.achieved_rate | round) requests a second, \(.errors) errors, " +
        "\(.generator_cpu_share * 100 | round)% of one core, " +
        "p99 \(.latency_p99 * 1000 | tenths) ms, worst lag \(.schedule_lag * 1000 | tenths) ms, " +
        "peak memory \(.generator_memory_peak / 1048576 | tenths) MiB"' "$1.json" >&3
    json_is "$1.json" ".requests, .errors, .generator_cpus,
        .achieved_rate >= $RATE * $ACHIEVED_SHARE_MIN" "$((RATE * $1)), 0, 1, true"
}

@test "5,000 requests a second on one core, in memory that does not grow with the duration" {
    hold_rate_for "$SHORT_SECONDS" /status/200
    hold_rate_for "$LONG_SECONDS" /status/200

    jq -s 'map(.generator_memory_peak) | .[1] / .[0]' {"$SHORT_SECONDS","$LONG_SECONDS"}.json >ratio
    printf '# Peak memory, long run over short: %.2f\n' "$(cat ratio)" >&3
    json_is ratio ". <= $MEMORY_RATIO_MAX" 'true'
}

# Of the requests that fall due during a pause, each waits for what is left of it. So the slowest
# hundredth of all are those of its first hundredth of the run's length.
@test "the p99 through a known pause is within 5% of the true one" {
    start_server
    run_load 0 "$SERVER/pause/2000" '{rate: 500, duration: "10s", max_lag: null}'
    server_saw .requests 5000
    jq -s '{measured: .[0].scenarios[0].arms.baseline.trials[0].metrics.latency_p99,
        true: (.[1].paused - 10 / 100)} | .error = (.measured / .true - 1)' out/result.json server.json >p99.json
    jq -r '"# p99 \(.measured * 1000 | round) ms; true \(.true * 1000 | round) ms; \(.error * 1000 | round / 10)% off"' p99.json >&3
    json_is p99.json '.error | fabs <= 0.05' true
}

@test "the same rate through a stall that leaves 10,000 requests waiting" {
    hold_rate_for "$STALLED_RUN_SECONDS" "/stall/$((RATE * STALL_SECONDS))"
    json_is server.json ".connections >= $((RATE * STALL_SECONDS))" 'true'
}

#!/usr/bin/env bats
# The load generator's targets. They need a quiet machine, so `make test` leaves them out.
load ../e2e/helpers
load ../e2e/load-helpers

RATE=5000
SHORT_SECONDS=6
LONG_SECONDS=60
ACHIEVED_SHARE_MIN=0.99
MEMORY_RATIO_MAX=1.2

allowed_cpus() {
    local range
    for range in $(taskset -cp $$ | sed 's/.*: //; s/,/ /g'); do
        seq "${range%-*}" "${range#*-}"
    done
}

# Leaves the trial's metrics in SECONDS.json.
hold_rate_for() {
    run_load 0 "$SERVER/status/200" "{rate: $RATE, duration: $1}"
    jq '.scenarios[0].arms.baseline.trials[0].metrics' out/result.json >"$1.json"
    jq -r --arg seconds "$1" 'def tenths: . * 10 | round / 10;
        "# \($seconds) s: \(.achieved_rate | round) requests a second, \(.errors) errors, " +
        "\(.generator_cpu_share * 100 | round)% of one core, " +
        "p99 \(.latency_p99 * 1000 | tenths) ms, worst lag \(.schedule_lag * 1000 | tenths) ms, " +
        "peak memory \(.generator_memory_peak / 1048576 | tenths) MiB"' "$1.json" >&3
    result_is "metrics | .requests, .errors, .generator_cpus,
        .achieved_rate >= $RATE * $ACHIEVED_SHARE_MIN" "$((RATE * $1)), 0, 1, true"
}

@test "5,000 requests a second on one core, in memory that does not grow with the duration" {
    start_server taskset -c "$(allowed_cpus | head -n 1)"
    launch_through taskset -c "$(allowed_cpus | tail -n 1)"
    hold_rate_for "$SHORT_SECONDS"
    hold_rate_for "$LONG_SECONDS"
    server_saw '.requests' "$((RATE * (SHORT_SECONDS + LONG_SECONDS)))"

    jq -s 'map(.generator_memory_peak) | .[1] / .[0]' {"$SHORT_SECONDS","$LONG_SECONDS"}.json >ratio
    printf '# Peak memory, long run over short: %.2f\n' "$(cat ratio)" >&3
    json_is ratio ". <= $MEMORY_RATIO_MAX" 'true'
}

#!/usr/bin/env bats
# The shipped alert rules, under promtool, on the textfiles of real runs.
# bats file_tags=host-only,plain-only
load helpers

RULES=$CHECKOUT/packaging/prometheus/alerts.yaml

promtool() {
    "$("$CHECKOUT/tests/promtool")/promtool" "$@"
}

# As the service does it. Usage: scheduled_run EXIT_CODE SCENARIO_CHANGE [PUBLISH_EXIT_CODE]
scheduled_run() {
    scenario nightly "$2"
    faultlab "$1" run nightly.json --results results
    faultlab "${3:-0}" publish results --textfile nightly.prom --exit-status "$1"
}

# Usage: alerts_after HOURS SCRAPED_HOURS [ALERT...]
# Exactly these fire so long after the run, if the textfiles are scraped for the first SCRAPED_HOURS.
# promtool's clock starts at 0, so the times in them move back to meet it.
alerts_after() {
    find . -maxdepth 1 -name '*.prom' -exec cat {} + |
        jq -Rn --arg rules "$RULES" --argjson hours "$1" --argjson scraped "$2" '{
        rule_files: [$rules], evaluation_interval: "5m", tests: [{
            interval: "5m",
            input_series: [inputs | capture("^(?<name>\\w+){(?<labels>.*)} (?<value>.*)$") | {
                series: "\(.name){instance=\"node:9100\",\(.labels)}",
                values: "\((.value | tonumber) - (if .name | endswith("_time_seconds") then now else 0 end)
                    | round)+0x\($scraped * 12)"}],
            promql_expr_test: [{
                expr: "count by (alertname) (ALERTS{alertstate=\"firing\"})", eval_time: "\($hours)h",
                exp_samples: [$ARGS.positional[] | {labels: "{alertname=\"\(.)\"}", value: 1}]}]}]}' \
            --args "${@:3}" >alerts.test
    promtool test rules alerts.test
}

@test "promtool accepts the rules, and the manual explains each alert" {
    promtool check rules "$RULES"
    mapfile -t alerts < <(sed -n 's/.*- alert: //p' "$RULES")
    [ "${#alerts[@]}" -eq 5 ]
    says "$CHECKOUT/docs/staging/schedules.md" "${alerts[@]}"
}

@test "a pass raises no alert until the next run is overdue, even if its metrics go away" {
    scheduled_run 0 '{}'
    promtool check metrics <nightly.prom
    alerts_after 1 1
    alerts_after 25 25
    alerts_after 27 27 FaultlabHasNotRun
    alerts_after 27 1 FaultlabHasNotRun
    alerts_after 200 1 FaultlabHasNotRun
}

@test "with no metrics at all, it has not run" {
    alerts_after 1 0 FaultlabHasNotRun
}

@test "an expectation that fails is the service's failure, until a run passes" {
    scheduled_run 1 '{expect: [{metric: "exit_code", equals: 3}]}'
    alerts_after 1 1 FaultlabServiceFailed
    scheduled_run 0 '{}'
    alerts_after 1 1
}

@test "a workload that cannot start, or a scenario that cannot be read, is a broken experiment" {
    scheduled_run 0 '{}'
    scheduled_run 5 '{params: {argv: ["/no/such/program"]}}'
    alerts_after 1 1 FaultlabExperimentBroke
    scheduled_run 2 '{misspelt: true}'
    alerts_after 1 1 FaultlabExperimentBroke
}

@test "what cannot be undone is an incomplete clean-up, and nothing else" {
    scheduled_run 0 '{}'
    install -D -m 600 /dev/stdin state/faultlab-1-0.journal <<<'{"faultlab_journal": 99}'
    scheduled_run 7 '{}' 7
    rm state/*.journal
    alerts_after 1 1 FaultlabCleanUpIncomplete
}

@test "the kill switch raises no alert, until it has kept a schedule from running" {
    scheduled_run 0 '{}'
    last=$(echo results/*/result.json)
    jq '.started = (now - 20 * 3600 | todate)' "$last" >older.json
    cp older.json "$last"
    faultlab 0 stop
    scheduled_run 6 '{}'
    alerts_after 1 1
    alerts_after 7 7 FaultlabHasNotRun
}

#!/usr/bin/env bats
# The native collector as a plugin. tests/unit/collector.c checks the collector itself.
load helpers

# Usage: once EXIT_CODE SCENARIO ARGUMENT...
once() {
    run_lab "$1" "$2" --trials 1 --set expect=null --set params.allocate=160Mi "${@:3}"
}

@test "every arm keeps the same graph, and only the locked queue makes threads wait" {
    once 0 gc-contention --set params.verify=each
    result_is '[entry.arms[].summary.heap_checksum] | unique | map(length)' '[18]'
    result_is 'all(entry.arms[].summary; .pauses >= 9 and .verifications == .pauses + 1 and
        .bytes_copied > .bytes_promoted and .bytes_promoted > 0 and .throughput > 0 and
        .pause_total > .pause_p99 and .pause_p99 >= .pause_p50 and
        has("steals", "termination_time", "lock_wait_time"))' true
    result_is 'entry.arms | map_values(.summary) | .fixed.lock_waits,
        .fault.lock_waits >= 24 * .fault.pauses,
        .["queue-only"].lock_waits < .fault.lock_waits' '0, true, true'
    result_is 'entry.arms.fault.summary.pauses' "$(($(wc -l <out/gc-contention/fault/0-pause.csv) - 1))"
    says stdout "cannot show scaling beyond its $(nproc) CPU" "Simulated: collector."
}

@test "gc-ablation changes one option at a time, and takes no credit for a JDK" {
    once 0 gc-ablation --jdk 17
    result_is '[entry.arms[].jdk] | unique' '[null]'
    says stdout "starts no JVM, so the JDK and jvm_args have no effect"
    # shellcheck disable=SC2016 # The variable is jq's.
    result_is 'entry.arms | .fault.settings.params as $fault |
        map(.settings.params | to_entries - ($fault | to_entries) | length)' '[0, 1, 1, 1, 1]'
}

@test "with one NUMA node, gc-numa-balance is unsupported, and other reports say so" {
    faultlab 0 doctor --json
    [ "$(jq .host.numa_nodes stdout)" = 1 ] || skip "this host has several NUMA nodes"
    run_lab 4 gc-numa-balance
    says stdout "requires 2 NUMA nodes"
    once 0 gc-contention --set arms=null
    says stdout "cannot show NUMA cost"
}

@test "a full old space or too few threads is an error with the cure, and an OOM kill is named" {
    once 5 gc-contention --set arms=null --set params.old=1Mi --set params.live=64Mi
    says stdout "the old space is full" "raise params.old"
    once 5 gc-contention --set arms=null --set params.gc_threads=48 --set container.pids_limit=20
    says stdout "raise pids_limit"
    once 5 gc-contention --set arms=null --set container.memory_limit=32Mi
    says stdout "OOM-killed"
}

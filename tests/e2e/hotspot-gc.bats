#!/usr/bin/env bats
# Real collectors on real JVMs. `make reproduce` judges the timing of hotspot-gc-threads.
load helpers

# Usage: workload NAME JQ_OBJECT
workload() {
    scenario "$1" '{plugin: "hotspot-gc", jvm_args: ["-Xms64m", "-Xmx64m"],
        params: {allocate: "200Mi", gc_threads: 3}} * '"$2"
}

# The JVM's own count of collections is the witness for what is read from its log.
# Usage: reads_pauses_of JDK COLLECTOR...
reads_pauses_of() {
    local collector
    need_jdk "$1"
    workload gc "{arms: $(jq -cn '$ARGS.positional | map({(.): {params: {collector: .}}}) | add' \
        --args "${@:2}")}"
    run_lab 0 gc.json --jdk "$JDK"
    result_is '[entry.arms[].summary.heap_checksum] | unique | length' 1
    result_is 'entry.arms | .Serial, .Parallel | .summary |
        .pauses == .collections and has("pause_user_time")' 'true, true'
    for collector in "${@:2}"; do
        result_is "entry.arms.$collector.summary | .collector, .gc_threads, .pauses > 0,
            .pause_max >= .pause_p50" "\"$collector\", 3, true, true"
        faultlab 0 explain --json "out/gc/$collector/0-gc.log"
        json_is stdout '.gc_logs[] | .collector, .pauses > 0' "\"$collector\", true"
    done
}

@test "JDK 8: the pauses of each collector" {
    reads_pauses_of 8 Serial Parallel CMS G1
}

# bats test_tags=plain-only
@test "JDK 11: likewise" {
    reads_pauses_of 11 Serial Parallel CMS G1 Z
}

# bats test_tags=plain-only
@test "JDK 17: likewise" {
    reads_pauses_of 17 Serial Parallel G1 Z Shenandoah
}

# bats test_tags=plain-only
@test "JDK 21: likewise" {
    reads_pauses_of 21 Serial Parallel G1 Z
}

# bats test_tags=plain-only
@test "JDK 25: likewise" {
    reads_pauses_of 25 Serial Parallel G1 Z Shenandoah
}

@test "the Java and the native mutators build the same graph" {
    workload java '{params: {seed: 4294967295, mutators: 3}}'
    jq '.name = "native" | .plugin = "gc-scavenger" | del(.jvm_args)' java.json >native.json
    run_lab 0 java.json native.json
    result_is '[.scenarios[].arms.baseline.summary.heap_checksum] | length, (unique | length)' '2, 1'
}

# bats test_tags=plain-only
@test "the arms of hotspot-gc-threads differ in threads and spinning, on an old JDK and a new" {
    for version in 8 25; do
        need_jdk "$version"
        run_lab 0 hotspot-gc-threads --jdk "$JDK" --trials 1 --set expect=null --set params.allocate=80Mi
        result_is 'entry.arms[].summary | [.cpus_seen, .gc_threads]' '[2, 2], [2, 48], [2, 48], [2, 2]'
    done
    result_is 'entry.jdk_known_affected' false
    says stdout "cannot show scaling"
}

@test "a missing collector is unsupported; a full heap or an overridden flag is an error" {
    need_jdk 17
    workload gc '{}'
    run_lab 4 gc.json --jdk "$JDK" --set params.collector=cms
    says stdout "has no CMS collector"
    run_lab 5 gc.json --jdk "$JDK" --set params.live=1Gi --set params.allocate=1Gi
    says stdout "exited early with status 1"
    run_lab 5 gc.json --jdk "$JDK" --set 'jvm_args=["-XX:ParallelGCThreads=5"]'
    says stdout "ParallelGCThreads=5 did not take effect"
}

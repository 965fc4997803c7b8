#!/usr/bin/env bats
# The native collector beside HotSpot's, and its variants beside each other. They need a quiet machine.
load ../e2e/helpers

# The same spaces, promotion age and object sizes as the native collector's.
readonly LIKE_NATIVE='["-Xms256m", "-Xmx256m", "-Xmn96m", "-XX:SurvivorRatio=4", "-XX:+AlwaysPreTouch",
    "-XX:-UseAdaptiveSizePolicy", "-XX:InitialTenuringThreshold=1", "-XX:MaxTenuringThreshold=1",
    "-XX:-UseCompressedOops"]'
readonly WORK='{live: "8Mi", allocate: "4Gi"}'
readonly BY_THREADS='{one: {params: {gc_threads: 1}}, two: {params: {gc_threads: 2}}}'

# A young collection copies what is in the young generation after it, and what the old one gains.
hotspot_bytes_copied() {
    sed -nE 's/.* GC\([0-9]+\) (PSYoungGen|ParOldGen): ([0-9]+)K[^>]*>([0-9]+)K.*/\1 \2 \3/p' "$1" |
        awk '{ kib += $1 == "ParOldGen" ? $3 - $2 : $3 } END { printf "%.0f\n", kib * 1024 }'
}

@test "the native collector copies within a factor of two of ParallelGC's rate" {
    need_jdk 17
    scenario native "{plugin: \"gc-scavenger\", trials: 5, arms: $BY_THREADS,
        params: ($WORK + {eden: \"64Mi\", survivor: \"16Mi\", old: \"160Mi\"})}"
    scenario hotspot "{plugin: \"hotspot-gc\", trials: 5, arms: $BY_THREADS,
        jvm_args: $LIKE_NATIVE, params: ($WORK + {collector: \"Parallel\"})}"
    run_lab 0 native.json hotspot.json --jdk "$JDK"
    result_is '[.scenarios[].arms[].summary.heap_checksum] | unique | length' 1
    for arm in one two; do
        jq --arg arm "$arm" --argjson bytes "$(hotspot_bytes_copied "out/hotspot/$arm/0-gc.log")" \
            '[.scenarios[].arms[$arm].summary] | .[1].bytes_copied = $bytes |
            map({bytes_copied, rate: (.bytes_copied / .pause_total)})' out/result.json >rates.json
        jq -r --arg arm "$arm" 'def mib: . / 1048576 | round;
            "# GC threads: \($arm). Native: \(.[0].bytes_copied | mib) MiB at \(.[0].rate | mib) MiB/s. " +
            "ParallelGC: \(.[1].bytes_copied | mib) MiB at \(.[1].rate | mib) MiB/s. " +
            "Ratio: \(.[0].rate / .[1].rate * 100 | round / 100)"' rates.json >&3
        json_is rates.json '.[0].rate / .[1].rate | . >= 0.5 and . <= 2' true
    done
}

# Usage: naps_over_locked THREADS LIVE AT_MOST
naps_over_locked() {
    scenario naps "{plugin: \"gc-scavenger\", trials: 30, max_trials: 100,
        params: {gc_threads: $1, live: \"$2\", allocate: \"512Mi\", old: \"32Mi\"},
        arms: {locked: {},
            naps: {params: {queue: \"lock-free\", termination: \"last-out\", placement: \"fragmented\"}}},
        expect: [{metric: \"pause_p50\", arm: \"naps\", versus: \"locked\", at_most: $3}]}"
    run_lab 0 naps.json
    jq -r --arg case "$1 threads, $2 live" 'def hundredths: . * 100 | round / 100;
        .scenarios[0].expectations[] | "# pause_p50, NAPS over locked, \($case): " +
        "\(.ratio | hundredths) (\(.low | hundredths) to \(.high | hundredths))"' out/result.json >&3
}

@test "at 48 threads NAPS halves a short pause, and shortens a longer one" {
    naps_over_locked 48 512Ki 0.5
    naps_over_locked 48 2Mi 0.75
}

@test "at 1 or 2 threads it is no slower, to within a tenth" {
    naps_over_locked 1 512Ki 1.1
    naps_over_locked 2 512Ki 1.1
}

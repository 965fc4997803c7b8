#!/usr/bin/env bats
# Each incident of the catalogue once, on a real JVM. `make reproduce` judges those of timing.
# bats file_tags=plain-only
load helpers

# Usage: once EXIT_CODE SCENARIO JDK, without the ratios and times that need many trials.
once() {
    need_jdk "$3"
    jq '.trials = 1 | del(.expect[] | select(.versus or .of))' "$STAGE/scenarios/$2.json" >once.json
    run_lab "$1" once.json --jdk "$JDK"
}

@test "each shipped incident has a public source, and a symptom, a cause and a cure" {
    # shellcheck disable=SC2016
    mapfile -t names < <(sed -n 's/^| `\([a-z0-9-]*\)` |.*/\1/p' "$CHECKOUT/docs/incidents/README.md")
    [ "${#names[@]}" -ge 12 ]
    for name in "${names[@]}"; do
        json_is "$STAGE/scenarios/$name.json" '(.source | startswith("https://")), ([.expect[].shows] | unique)' \
            'true, ["cause", "cure", "symptom"]'
    done
    for name in $(jq -r 'select(.tags | index("upgrade")).name' "$STAGE"/scenarios/*.json); do
        grep -q "^| .$name. |.* ✓ |$" "$CHECKOUT/docs/incidents/README.md" || fail "the catalogue lacks $name"
    done
}

# bats test_tags=real-speed
@test "cpu-throttling is throttled under its limit, and not without it" {
    once 0 cpu-throttling 17
    result_is 'entry.arms[].summary.latency_p99 > 0' 'true, true, true'
}

@test "oom-kill is killed for its buffers, and a smaller heap cures it" {
    once 0 oom-kill 17
    result_is 'entry.arms[].summary.exit_code' '0, 137, 0'
}

@test "pids-limit cannot create a thread, and a pool cures it" {
    once 0 pids-limit 17
    result_is 'entry.arms[].summary.exit_code' '0, 1, 0'
}

@test "clone3-denied keeps the JVM from starting, and ENOSYS cures it" {
    once 0 clone3-denied 17
    result_is 'entry.arms[].summary.exit_code' '0, 1, 0'
}

@test "jvm-ergonomics records each decision, on the oldest JDK too" {
    once 0 jvm-ergonomics 8.0.472
    result_is 'metrics | .cpus_seen, .collector, .max_heap, .gc_threads, .compiler_threads, .common_pool_size' \
        '2, "Parallel", 536870912, 2, 2, 1'
}

@test "an alias and a list take effect, and a heap share that does not is noted" {
    need_jdk 11
    scenario small '{plugin: "jvm-ergonomics", params: null, container: {memory_limit: "1Gi",
        env: {JAVA_TOOL_OPTIONS: "-XX:OnError=true"}},
        jvm_args: ["-XX:MaxRAM=200m", "-XX:MaxRAMPercentage=75.0", "-XX:+TraceClassUnloading", "-XX:OnError=:"]}'
    run_lab 0 small.json --jdk "$JDK"
    result_is metrics.max_heap 104857600
    says stdout "In baseline, MaxRAMPercentage had no effect"
}

@test "jvm_args that JDK 8 would not read are an error, also where no JVM is observed" {
    need_jdk 8
    scenario long '{jvm_args: ["-Xmx48m"], container: {env: {JAVA_TOOL_OPTIONS: ("-Da=" + "x" * 1012)}}}'
    run_lab 5 long.json --jdk "$JDK"
    says stdout "JAVA_TOOL_OPTIONS has 1024 bytes" "move options to the command line"
}

@test "cgroup-v2-blind is unsupported on v1, and on v2 strikes only an old JDK" {
    if [ "$(cgroup_version)" = 1 ]; then
        once 4 cgroup-v2-blind 11.0.30
        says stdout "it requires cgroup v2"
    else
        once 0 cgroup-v2-blind 11.0.15
        once 1 cgroup-v2-blind 11.0.30
        result_is 'entry.arms.fault.summary | .oom_kills, .cpus_seen' '0, 2'
    fi
}

@test "a sweep of the CPU request names the cliff, which on v1 is at exactly 1000m" {
    need_jdk 17.0.3
    scenario request '{plugin: "jvm-ergonomics", params: null, container: {node_cpus: 36}}'
    run_lab 0 request.json --jdk "$JDK" --sweep container.cpu_request=500m,999m,1000m,1001m,2
    if [ "$(cgroup_version)" = 1 ]; then
        result_is '.sweeps[0].cliffs[0] | .at, .changes[0].metric, .changes[0].values' '"1000m", "cpus_seen", [1, 36, 2]'
        says stdout "A cliff at exactly 1000m of container.cpu_request"
    else
        says stdout "A cliff between 1000m and 1001m of container.cpu_request"
    fi
}

@test "serial-gc-flip holds, and --find lands on 1792Mi" {
    once 0 serial-gc-flip 17
    jq 'del(.arms.fault, .arms.fixed, .params, (.expect[] | select(.arm != "baseline")))' once.json >flip.json
    run_lab 0 flip.json --jdk "$JDK" --find container.memory_limit=1Gi..4Gi
    says stdout "The verdict flips at 1792Mi" "collector in baseline goes from Serial to G1"
}

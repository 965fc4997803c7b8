#!/usr/bin/env bats
# What the service plugin sees of a JVM.
# shellcheck disable=SC2016
load helpers
load service-helpers

setup_file() {
    export CLASSES=$STAGE/shop
    javac --release 8 -nowarn -d "$CLASSES" "$CHECKOUT/tests/fixtures/Shop.java"
    jar cf "$CLASSES/some.jar" -C "$CLASSES" Shop.class
}

# As run_service, for Shop.java behind a start script that forks. It gets the words in $OPTIONS.
run_shop() {
    cat >start.sh <<SCRIPT
#!/bin/sh
\${JAVA:-java} -XX:TieredStopAtLevel=1 ${OPTIONS:-} -cp $CLASSES Shop $CLASSES/some.jar
echo stopped
SCRIPT
    chmod +x start.sh
    run_service "$1" '{argv: ["./start.sh"], ready: {url: "/health"}, load: {requests: [{url: "/health"}]}} * '"$2" \
        "{jdk: \"$JDK\"} * ${3:-"{}"}"
}

check_what_is_seen() {
    need_jdk "$1"
    run_shop 0 '{load: {rate: 20, duration: "600ms",
                        requests: [{url: "/jar", weight: 2}, {url: "/collect"}]}}' \
        '{jvm_args: ["-XX:+UseSerialGC", "-Xmx48m"], container: {node_cpus: 8, cpu_limit: 3}}'
    result_is 'metrics | .cpus_seen, .collector, .max_heap, .["threads.shop-worker"]' '3, "Serial", 50331648, 6'
    result_is 'metrics | .pauses, .pause_max > 0, .zip_opens >= 8, .threads > 6' '4, true, true, true'
    result_is 'entry.metrics["threads.shop-worker"].unit' '"count"'
}

@test "behind a start script, a JVM's CPUs, collector, heap, pauses, pools and zip opens are seen" {
    check_what_is_seen 17
}

# bats test_tags=plain-only
@test "so they are on JDK 8" {
    check_what_is_seen 8
}

# bats test_tags=plain-only
@test "so they are on JDK 25" {
    check_what_is_seen 25
}

# bats test_tags=plain-only
@test "a JVM that fills its pids_limit under load survives being looked into" {
    for version in 8 25; do
        need_jdk "$version"
        run_shop 0 '{load: {rate: 10, requests: [{url: "/fill"}]}, stop: {signal: "KILL"}}' \
            '{jvm_args: ["-XX:+UseSerialGC"], container: {pids_limit: 40}}'
        result_is 'metrics | .pids_refused > 0, .collector' 'true, "Serial"'
    done
}

@test "a spike in latency gets the lock holder named, and the heap is walked only for an owner" {
    need_jdk 17
    run_shop 0 '{load: {requests: [{url: "/catalog"}]}, spike: "200ms", dumps: 1}' \
        '{arms: {baseline: {}, owned: {params: {load: {requests: [{url: "/stock"}]}}}}}'
    result_is 'entry.arms.baseline.trials[0].findings | map(.kind)' '["lock_holder"]'
    result_is 'entry.arms.baseline.trials[0].findings[].summary | contains("Shop.rebuildCatalog")' true
    says stdout Shop.rebuildCatalog
    never_says out/service/baseline 'Locked ownable synchronizers'
    result_is 'entry.arms.owned.trials[0].findings[].details.lock.kind' '"synchronizer"'
    says out/service/owned/0-dump-1.txt 'Locked ownable synchronizers'
}

# bats test_tags=plain-only
@test "jvm_args add to the service's own JAVA_TOOL_OPTIONS" {
    need_jdk 17
    run_shop 0 '{}' '{jvm_args: ["-Xmx48m"], container: {env: {JAVA_TOOL_OPTIONS: "-XX:+UseParallelGC -Xmx32m"}}}'
    result_is 'metrics | .collector, .max_heap' '"Parallel", 50331648'
}

@test "jvm_args that the command line overrides, or that no JVM reads, are an error" {
    need_jdk 17
    OPTIONS=-Xmx64m run_shop 5 '{}' '{jvm_args: ["-Xmx48m"]}'
    result_says -Xmx48m
    run_service 5 '{}' '{jvm_args: ["-Xmx48m"]}'
    result_says 'it runs no JVM'
}

# bats test_tags=plain-only
@test "a script that picks another java is an error" {
    need_jdk 11
    other=$JDK/bin/java
    need_jdk 17
    run_shop 5 '{}' "{container: {env: {JAVA: \"$other\"}}}"
    result_says "not the chosen one in $JDK"
}

# bats test_tags=plain-only
@test "what a JVM hides is absent, and the report says why" {
    need_jdk 17
    OPTIONS='-XX:+DisableAttachMechanism -XX:-UsePerfData' run_shop 0 '{}'
    result_is 'metrics | .requests, .collector, .pauses, .zip_opens' '10, null, null, null'
    result_says 'takes no diagnostic commands' 'GC pauses are unknown'
}

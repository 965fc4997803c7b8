#!/usr/bin/env bats
# The incident itself, on real JVMs.
load helpers
load report-helpers

# One trial of each arm, with nothing judged.
once() {
    run_lab "$1" cpu-shares --trials 1 --set expect=null --set "arms=$2" "${@:3}"
}

cpus_seen_by_request() {
    once 0 "$(jq -cn '$ARGS.positional | map({(.): {container: {cpu_request: .}}}) | add' \
        --args 2000m 1001m 1000m 999m)" --jdk "$JDK" --set "params.legacy_shares=$1"
    result_is '[entry.arms[].trials[0].metrics.cpus_seen]' "$2"
}

shares_table() {
    if [ "$(cgroup_version)" = 1 ]; then echo '[2, 2, 36, 1]'; else echo '[4, 3, 36, 36]'; fi
}

# bats test_tags=plain-only
@test "cpu-shares shows the symptom and the cause, both cures work, and its page says so" {
    need_jdk 17
    run_lab 0 cpu-shares --jdk "$JDK"
    result_is '[entry.arms[].summary.event_loops]' '[4, 36, 4, 4]'
    result_is '[entry.expectations[] | select(.shows == "cure") | .arm] | unique' \
        '["fixed", "fixed-limit"]'
    result_is 'entry.arms | .fault.summary.memory_of_limit > .baseline.summary.memory_of_limit' true
    result_is '[entry.arms[].trials[].metrics.exit_code] | unique' '[0]'
    never_says stdout "wrote under /tmp"
    says stdout "The symptom appeared." "The cause was confirmed." "The cure worked."
    ! is_guest || return 0
    incident_reads_well cpu-shares
    says page.txt "rose in the arm fault, which unlike baseline has cpu_request 1." \
        "cpus_seen is 36 in fault, against 2 in baseline." \
        "The cure worked. With jvm_args + -XX:ActiveProcessorCount=2, threads is" \
        "Threads by pool" "baseline event-loop 4 " "fault event-loop 36 " "node_cpus. The workload is told of more CPUs"
}

# bats test_tags=plain-only
@test "with the fault taken out it is not_met" {
    need_jdk 17
    run_lab 1 cpu-shares --jdk "$JDK" --set arms.fault.container.cpu_request=2
    says stdout "The symptom did not appear." "The cause was not confirmed." "proves nothing"
}

# bats test_tags=plain-only
@test "the demo falls back on cpu-limit-removed where no JDK reads shares" {
    need_jdk 25
    "$CHECKOUT/packaging/demo" "$STAGE/faultlab" --jdk "$JDK" -o out >stdout 2>stderr
    result_is 'entry.name, .verdict, entry.simulated' '"cpu-limit-removed", "met", ["node_cpus"]'
}

@test "the CPUs that a JVM sees follow its request and, on v2, the weight formula" {
    requests=(100m 500m 999m 1000m 1001m 2000m 2550m 4000m)
    sizes_scenario "{container: {node_cpus: 36}, arms: $(jq -cn \
        '$ARGS.positional | map({(.): {container: {cpu_request: .}}}) | add' --args "${requests[@]}")}"
    cpus_seen() {
        for request in "${requests[@]}"; do
            sed -n 's/^CPUs: .* \([0-9]*\) available/\1/p' "out/sizes/$request/0-output.log"
        done | xargs
    }
    run_lab 0 sizes.json
    if [ "$(cgroup_version)" = 1 ]; then
        [ "$(cpus_seen)" = "1 1 1 36 2 2 3 4" ]
        return
    fi
    result_is 'entry.arms[].limits["cpu.weight"] | tonumber' '17, 59, 100, 100, 101, 174, 211, 303'
    [ "$(cpus_seen)" = "1 2 36 36 3 4 5 8" ]
    run_lab 0 sizes.json --set container.weight_formula=linear
    result_is 'entry.arms[].limits["cpu.weight"] | tonumber' '4, 20, 39, 39, 40, 79, 100, 157'
    [ "$(cpus_seen)" = "1 1 1 1 1 2 36 4" ]
}

@test "legacy_shares makes a later JDK 11 read shares, and is reported" {
    need_jdk 11.0.30
    cpus_seen_by_request true "$(shares_table)"
    result_is entry.simulated '["node_cpus", "legacy_shares"]'
    says stdout "Simulated: legacy_shares."
}

# bats test_tags=plain-only
@test "without it, that JDK sees the whole node at any request" {
    need_jdk 11.0.30
    cpus_seen_by_request false '[36, 36, 36, 36]'
    result_is entry.simulated '["node_cpus"]'
}

# bats test_tags=plain-only
@test "JDK 8 reads shares by itself" {
    need_jdk 8.0.472
    cpus_seen_by_request true "$(shares_table)"
    result_is entry.simulated '["node_cpus"]'
    says stdout "legacy_shares changed nothing"
}

@test "GC threads follow the CPUs seen, also for a user who is not root" {
    launch_through env -u JAVA_HOME PATH=/usr/bin:/bin SUDO_UID=65534 SUDO_GID=65534
    # shellcheck disable=SC2016
    once 0 '{"node": {}, "limited": {"container": {"cpu_limit": "2"}}}' \
        --set container.cpu_request=1 --set 'jvm_args=["-XX:+UseParallelGC", "-Down.port=${PORT}"]'
    result_is 'entry.arms[].summary | [.collector, .gc_threads]' '["Parallel", 25], ["Parallel", 2]'
}

@test "a JVM flag that does not take effect is an error" {
    once 5 '{"baseline": {"container": {"env": {"_JAVA_OPTIONS": "-Xmx200m"}}}}' \
        --set 'jvm_args=["-Xmx100m"]'
    says stdout "-Xmx100m did not take effect"
}

@test "a server that dies yields its status and last lines" {
    once 5 '{"baseline": {}}' --set 'jvm_args=["-XX:+NoSuchFlag"]'
    says stdout "exited early with status 1" "Unrecognized VM option"
}

@test "a server that exits 0 without serving is an error, whatever is judged" {
    once 5 '{"baseline": {}}' --set 'jvm_args=["-XX:+PrintFlagsInitial"]' \
        --set 'expect=[{"metric": "exit_code", "equals": 0}]'
    says stdout "before the plugin had measured it"
}

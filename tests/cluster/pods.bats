#!/usr/bin/env bats
# The pods that the control plane made, in the built image.
load kubelet
load ../e2e/load-helpers

CLAIM=node/claims/faultlab-results
CONFIG=node/config/faultlab-checkout
TEXTFILE=node/var/lib/prometheus/node-exporter/faultlab-checkout.prom
STATE=node/var/lib/faultlab

# Gives the CronJob's pod this scenario: a jq object, and a script as its workload.
configure() {
    scenario checkout "$@"
    install -D -m 644 checkout.json "$CONFIG/checkout.json"
}

# Likewise, but the ConfigMap's own scenario, shortened and then changed by a jq filter.
configure_against_a_service() {
    start_server sh -c 'exec "$@" 8080' sh
    jq '.trials = 1 | .params.load += {rate: 10, duration: "3s", max_lag: "1m"} | .params.warmup = "0s"
        | (.params.ready.url, .params.load.url) |= sub(":8080/.*"; ":8080/status/200")
        | '"$1" "$CLUSTER/pods/checkout-scenario" | install -D -m 644 /dev/stdin "$CONFIG/checkout.json"
}

# Starts the CronJob's pod on a workload that stays in its first trial. Takes a jq object.
start_endless_pod() {
    configure "${1:-"{}"}" 'touch /results/running; sleep 300'
    take_pod checkout
    start_pod checkout
    await test -e "$CLAIM/running"
}

published_as() {
    says "$TEXTFILE" "outcome=\"$1\"} 1" 'leftovers{schedule="faultlab-checkout"} 0'
}

entries() {
    jq -S '[.scenarios[] | {name, point, verdict, scenario, expectations: [.expectations[].verdict],
        arms: (.arms | map_values([.trials[].metrics | .collector, .cpus_seen]))}]' "$1/result.json"
}

@test "the shards' pods and the merge's give the entries of a single run, and none may be missing" {
    sooner=.
    ! is_guest || sooner='container.args += ["--trials=1"]'
    for index in 0 1 2; do
        run_pod 0 "shard-$index" "$sooner"
    done
    run_pod 0 merge
    job=$CLAIM/$(jq -r '.metadata.ownerReferences[0].name' shard-0.pod)
    json_is "$job/merged/result.json" '.verdict, (.scenarios | length)' '"met", 4'

    run_pod 0 shard-0 'container.args |= map(select(startswith("--shard") | not))
        | container.args[-1] = "/results/single" | '"$sooner"
    entries "$CLAIM/single" >single
    entries "$job/merged" | diff single -

    rm -r "$job/merged" "$job/shards/$(jq -r .metadata.name shard-1.pod)"
    run_pod 5 merge
    says stdout missing
}

# bats test_tags=each-runtime
@test "a trial gets its limits with the capabilities that the pods ask for, and needs each of them" {
    take_pod shard-0
    take_pod checkout
    context='.spec.containers[0].securityContext'
    json_is shard-0.pod "$context" "$(jq "$context" checkout.pod)"
    configure '{container: {memory_limit: "16Mi"}, expect: [{metric: "oom_kills", at_least: 1}]}' \
        'exec dd if=/dev/zero of=/dev/null bs=64M count=1'
    run_pod 0 checkout
    published_as passed

    declare -A complaints=([SYS_ADMIN]=CAP_SYS_ADMIN [DAC_OVERRIDE]="cannot mount an overlay on /tmp")
    for capability in $(jq -r "$context.capabilities.add[]" checkout.pod); do
        run_pod 4 checkout "$context.capabilities.add -= [\"$capability\"]"
        says stdout "${complaints[$capability]:?}"
        published_as experiment_broke
    done
}

# Usage: needs_what_the_manual_adds ROW EXIT_CODE_WITHOUT SCENARIO OPTION...
needs_what_the_manual_adds() {
    local added arguments
    added=$(grep -F "| $1" "$CHECKOUT/docs/staging/kubernetes.md" | jq -R '[split("|")[2] | scan("[A-Z_]{4,}")]')
    arguments=$(printf '%s\n' run --trials=1 '--set=expect=[]' "${@:3}" | jq -Rn '[inputs]')
    run_pod "$2" checkout "container.args = $arguments"
    run_pod 0 checkout "container.args = $arguments | container.securityContext.capabilities.add += $added"
}

# bats test_tags=real-speed
@test "the capabilities that the manual adds are enough for another user, and for NUMA placement" {
    needs_what_the_manual_adds 'Another user' 5 cpu-shares --set=container.user=nobody
    needs_what_the_manual_adds 'NUMA placement' 4 gc-contention
}

# bats test_tags=each-runtime
@test "the CronJob's pod presses on a running service, publishes, and keeps the newest results" {
    configure_against_a_service .
    for _ in 1 2; do
        run_pod 0 checkout '(container.env[] | select(.name == "FAULTLAB_KEEP").value) = "1"'
    done
    published_as passed
    [ "$(find "$CLAIM" -name result.json | wc -l)" -eq 1 ]
    json_is "$CLAIM"/checkout/*/result.json 'each("fault"; "cpu.operations_per_second")[] > 0' true
    server_saw '.requests >= 120' true
}

# bats test_tags=each-runtime
@test "SIGTERM ends a pod's run in good order" {
    start_endless_pod
    runtime kill "$CONTAINER" TERM
    expect_exit 6
    json_is "$CLAIM"/checkout/*/result.json entry.reason '"SIGTERM ended the run"'
    published_as experiment_broke
}

@test "the node's kill switch ends a pod's run and blocks the next, and its lock holds off a second" {
    start_endless_pod
    running=$PID
    run_pod 6 shard-0 'container.args += ["--no-wait"]'
    FAULTLAB_STATE_DIR=$STATE faultlab 0 stop
    PID=$running expect_exit 6
    published_as stopped
    run_pod 6 shard-1
}

@test "a runner that is killed in its pod is published as broken" {
    start_endless_pod
    entrypoint=$(runtime state "$CONTAINER" | jq .pid)
    kill -KILL "$(pgrep --parent "$entrypoint" --exact faultlab)"
    expect_exit 137
    published_as experiment_broke
}

@test "what a pod that is killed leaves on a volume, the next one removes" {
    mkdir -p "$CLAIM/data"
    start_endless_pod '{neighbors: {disk: {tool: "fio", dir: "/results/data",
        options: {rw: "randread", size: "4Mi", rate_iops: 20}}}}'
    runtime kill "$CONTAINER" KILL
    expect_exit 137
    [ -n "$(ls -A "$CLAIM/data")" ]
    configure '{}'
    run_pod 0 checkout
    [ -z "$(ls -A "$CLAIM/data")" ]
}

#!/usr/bin/env bats
# The CronJob's pod under a real kubelet and containerd, with AppArmor. `node` starts those.
load ../guest/helpers

TEXTFILE=/var/lib/prometheus/node-exporter/faultlab-checkout.prom

# Hands the kubelet the pod on stdin, whole.
submit() {
    cat >"$STATIC_PODS/.$1"
    mv "$STATIC_PODS/.$1" "$STATIC_PODS/$1.json"
}

# Starts a saved pod on checkout.json. A static pod has no API server to ask for its volumes, and
# this node has no pod network. Usage: start_static_pod NAME [FILTER]
start_static_pod() {
    mkdir results
    rm -f "$TEXTFILE"
    jq --arg folder "$PWD" --arg image "$IMAGE" --arg name "test-$BATS_TEST_NUMBER" '
        def container: .spec.containers[0];
        .metadata = {name: $name, namespace: "faultlab"} | del(.status, .spec.serviceAccount, .spec.serviceAccountName)
        | .spec.hostNetwork = true | container += {image: $image, imagePullPolicy: "Never"}
        | .spec.volumes[] |= if .configMap then {name, hostPath: {path: $folder}}
            elif .persistentVolumeClaim then {name, hostPath: {path: "\($folder)/results"}} else . end
        | '"${2:-.}" "$CLUSTER/pods/$1.json" | submit faultlab
}

pods_are_gone() {
    [ -z "$(find "$ROOT/kubepods" -type d -name 'pod*')" ]
}

# Deletes the pods once faultlab has published this outcome.
ends_as() {
    await test -e "$TEXTFILE"
    cut -d ' ' -f 4- /var/log/pods/faultlab_test-"$BATS_TEST_NUMBER"-*/*/*.log >stdout || true
    rm -f "$STATIC_PODS"/*
    await pods_are_gone
    rmdir /var/lib/faultlab
    says "$TEXTFILE" "outcome=\"$1\"} 1" 'leftovers{schedule="faultlab-checkout"} 0'
}

@test "a real node runs the pod from the archive, with only the privileges that it asks for" {
    script_scenario checkout '{container: {memory_limit: "32Mi"}}' <<'SCRIPT'
report capabilities "$(setpriv --dump | sed -n 's/^Capability bounding set: //p')"
report seccomp "$(sed -n 's/^Seccomp:\t//p' /proc/self/status)"
report limit "$(cat "/sys/fs/cgroup$(cut -d: -f3 /proc/self/cgroup)/memory.max")"
SCRIPT
    start_static_pod checkout
    ends_as passed
    json_is results/checkout/*/result.json 'metrics | .capabilities, .seccomp, .limit' \
        '"dac_override,sys_admin", 2, 33554432'
}

@test "under the default AppArmor profile, it cannot run" {
    scenario checkout '{}'
    start_static_pod checkout 'del(container.securityContext.appArmorProfile)'
    ends_as experiment_broke
    json_is results/checkout/*/result.json .verdict '"unsupported"'
}

@test "deleting the pod ends its run in good order" {
    scenario checkout '{}' 'touch /results/running; sleep 300'
    start_static_pod checkout
    await test -e results/running
    rm "$STATIC_PODS/faultlab.json"
    ends_as experiment_broke
    json_is results/checkout/*/result.json entry.reason '"SIGTERM ended the run"'
}

@test "with the manual's additions, another pod is tightened for the trial, and then is as it was" {
    jq -n --arg image "$IMAGE" '{apiVersion: "v1", kind: "Pod", metadata: {name: "checkout", namespace: "staging"},
        spec: {hostNetwork: true, terminationGracePeriodSeconds: 1, containers: [{name: "shop", image: $image,
            command: ["sleep", "900"], resources: {limits: {memory: "256Mi"}}}]}}' | submit target
    await pgrep --exact --full 'sleep 900' >/dev/null
    limit=$(echo "$ROOT"/kubepods/burstable/pod*/memory.max)
    scenario checkout '{target: {pod: "staging/checkout-*", memory_limit: "128Mi"}}' "report limit \$(cat $limit)"
    start_static_pod with-additions
    await test -e "$TEXTFILE"
    [ "$(cat "$limit")" -eq $((256 << 20)) ]
    ends_as passed
    json_is results/checkout/*/result.json metrics.limit $((128 << 20))
}

#!/usr/bin/env bats
# The manifests, in a real control plane. The pods that it makes are saved in $CLUSTER for pods.bats.
load ../e2e/helpers

MANIFESTS=$CHECKOUT/packaging/kubernetes

setup_file() {
    kubectl apply --validate=strict --warnings-as-errors -f "$MANIFESTS/base.yaml"
    kubectl config set-context --current --namespace faultlab
}

# Usage: pods_of JOB_PREFIX [FILTER]
pods_of() {
    kubectl get pods -o json | jq --arg job "$1" \
        '[.items[] | select(.metadata.labels["batch.kubernetes.io/job-name"] | startswith($job))] | '"${2:-.}"
}

has_pods() {
    [ "$(pods_of "$1" length)" -eq "$2" ]
}

# Reports what a kubelet would. Usage: end_pod JOB_PREFIX POSITION PHASE
end_pod() {
    kubectl patch pod "$(pods_of "$1" ".[$2].metadata.name" | jq -r .)" --subresource status \
        --type merge --patch "{\"status\": {\"phase\": \"$3\"}}"
}

cronjob_reports() {
    kubectl get events --field-selector "reason=$1" -o name | grep -q faultlab-checkout
}

@test "the API server takes every manifest as it is, and would refuse a misspelt field" {
    for manifest in "$MANIFESTS"/{cronjob,matrix,merge}.yaml; do
        kubectl create --dry-run=server --validate=strict --warnings-as-errors -f "$manifest"
    done
    sed s/backoffLimitPerIndex/backoffLimitPerShard/ "$MANIFESTS/matrix.yaml" >misspelt.yaml
    run kubectl create --dry-run=server --validate=strict -f misspelt.yaml
    [[ $output == *'unknown field "spec.backoffLimitPerShard"'* ]]
}

@test "the manual's steps make a pod for each shard and then the merge; a failed shard is not retried" {
    code_in_doc staging/kubernetes bash >steps
    (cd "$CHECKOUT" && exec timeout 120 bash -e "$FOLDER/steps") >stdout 2>stderr 3>&- &
    steps=$!
    await has_pods faultlab-matrix 3
    pods_of faultlab-matrix >shards.json
    json_is shards.json '.[].metadata.labels["batch.kubernetes.io/job-completion-index"]' '"0", "1", "2"'
    for index in 0 1 2; do
        jq ".[$index]" shards.json >"$CLUSTER/pods/shard-$index.json"
    done

    end_pod faultlab-matrix 1 Failed
    kubectl wait jobs --all --for 'jsonpath={.status.failedIndexes}=1' --timeout 60s
    has_pods faultlab-merge 0
    end_pod faultlab-matrix 0 Succeeded
    end_pod faultlab-matrix 2 Succeeded
    PID=$steps expect_exit 0
    kubectl get jobs -o json >jobs.json
    json_is jobs.json '.items[0].status | .completedIndexes, .failedIndexes' '"0,2", "1"'
    has_pods faultlab-matrix 3
    await has_pods faultlab-merge 1
    pods_of faultlab-merge '.[0]' >"$CLUSTER/pods/merge.json"
}

@test "the CronJob makes a pod on its node, starts none beside it, and does not retry it" {
    kubectl apply -f "$MANIFESTS/cronjob.yaml"
    kubectl get configmap faultlab-checkout -o 'jsonpath={.data.checkout\.json}' >"$CLUSTER/pods/checkout-scenario"
    kubectl patch cronjob faultlab-checkout --patch '{"spec": {"schedule": "@every 2s"}}'
    # Jobs are named by the minute, so the second is due only when that has turned.
    await cronjob_reports JobAlreadyActive
    kubectl patch cronjob faultlab-checkout --patch '{"spec": {"suspend": true}}'
    await has_pods faultlab-checkout 1
    pods_of faultlab-checkout '.[0]' >"$CLUSTER/pods/checkout.json"
    json_is "$CLUSTER/pods/checkout.json" .spec.nodeSelector '{"kubernetes.io/hostname": "staging-1"}'

    end_pod faultlab-checkout 0 Failed
    kubectl wait job "$(jq -r '.metadata.ownerReferences[0].name' "$CLUSTER/pods/checkout.json")" \
        --for condition=Failed --timeout 60s
    has_pods faultlab-checkout 1
}

@test "the manual's additions to a pod, for affinity and a target, are valid" {
    code_in_doc staging/kubernetes yaml | sed 's/^/  /; 1i spec:' >additions.yaml
    kubectl patch --local -f "$CLUSTER/pods/checkout.json" --patch-file additions.yaml -o json |
        jq '.metadata = {name: "with-additions"}' |
        kubectl create --dry-run=server --validate=strict -f - -o json >"$CLUSTER/pods/with-additions.json"
    json_is "$CLUSTER/pods/with-additions.json" \
        '.spec.affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[].namespaces[]' '"staging"'
}

@test "no pod gets a token, a namespace of the node's, or a second start" {
    kubectl get pods -o json >pods.json
    json_is pods.json '.items | length, (map(.spec | [.restartPolicy, .hostPID, .hostNetwork,
        any(.volumes[]; .projected)]) | unique)' '5, [["Never", null, null, false]]'
}

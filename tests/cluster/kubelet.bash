# shellcheck shell=bash
# Stands in for the kubelet: runs the pods that jobs.bats saved in $CLUSTER, in the unpacked image.
# The node's files and volumes are in node/.
load ../e2e/helpers

# Writes NAME.pod, a saved pod, changed by a jq filter in which `container` is its container.
take_pod() {
    jq "def container: .spec.containers[0]; ${2:-.}" "$CLUSTER/pods/$1.json" >"$1.pod"
}

# Usage: write_pod_bundle NAME FOLDER
write_pod_bundle() {
    # A relative path is beneath our own cgroup on v1. On v2 it is not, so that is left to a guest.
    local cgroup=pod-${FOLDER##*.}-${2##*.}
    ! is_guest || cgroup=/$cgroup
    is_guest || [ "$(cgroup_version)" = 1 ] || fail "on cgroup v2, pods run only in a guest" || return
    jq -f "$CHECKOUT/tests/cluster/pod.jq" --argjson pod "$(cat "$1.pod")" --arg node "$FOLDER/node" \
        --arg bundle "$2" --arg rootfs "$CLUSTER/image/rootfs" --arg cgroup "$cgroup" \
        --argjson cgroup_version "$(cgroup_version)" --arg all_capabilities "$(own_capabilities)" \
        "$CLUSTER/image/config.json" >"$2/config.json"
    jq -r '.mounts[] | select(.options[0] == "rbind") | .source' "$2/config.json" | xargs mkdir -p
    echo '127.0.0.1 localhost checkout.staging' >node/hosts
}

own_capabilities() {
    setpriv --dump | sed -n 's/^Capability bounding set: /cap_/p' | sed 's/,/,cap_/g'
}

runtime() {
    PATH=$RUNTIMES:$PATH "$RUNTIME" --root "$FOLDER/runtime" "$@"
}

# Sets PID to the runtime's process, and CONTAINER to the container's name.
# shellcheck disable=SC2034 # expect_exit uses it.
start_pod() {
    local bundle
    bundle=$(mktemp -d "$FOLDER/bundle.XXXXXX")
    CONTAINER=${bundle##*/}
    write_pod_bundle "$1" "$bundle"
    PATH=$RUNTIMES:$PATH "$RUNTIME" --root "$FOLDER/runtime" run --bundle "$bundle" "$CONTAINER" \
        </dev/null >stdout 2>stderr 3>&- &
    PID=$!
}

# Usage: run_pod EXIT_CODE NAME [FILTER]
run_pod() {
    take_pod "${@:2}"
    start_pod "$2"
    expect_exit "$1"
}

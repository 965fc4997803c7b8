# shellcheck shell=bash disable=SC2034 # The tests use what these set.
# A service that is running already, in a cgroup that the test makes beneath its own.
load "$CHECKOUT/tests/e2e/load-helpers"

# Sets CPU, MEMORY and PIDS to its folders, and QUOTA and MEMORY_MAX to two of their files.
# Usage: make_cgroup NAME
make_cgroup() {
    local controller own folders=()
    if [ "$(cgroup_version)" = 2 ]; then
        is_guest || skip "on cgroup v2, only a guest has room for a cgroup beside the test's"
        echo +cpu +memory +pids +io >/sys/fs/cgroup/cgroup.subtree_control
        CPU=/sys/fs/cgroup/$1 MEMORY=/sys/fs/cgroup/$1 PIDS=/sys/fs/cgroup/$1
        QUOTA=$CPU/cpu.max MEMORY_MAX=$MEMORY/memory.max
        folders=("$CPU")
    else
        for controller in cpu memory pids cpuacct; do
            own=$(awk -F: -v name="$controller" '$2 ~ "(^|,)" name "(,|$)" { print $3 }' /proc/self/cgroup)
            folders+=("$(realpath -m "/sys/fs/cgroup/$controller$own/$1")")
        done
        CPU=${folders[0]} MEMORY=${folders[1]} PIDS=${folders[2]}
        QUOTA=$CPU/cpu.cfs_quota_us MEMORY_MAX=$MEMORY/memory.limit_in_bytes
    fi
    mapfile -t JOINED < <(printf '%s\n' "${folders[@]}" | sort -u)
    mkdir "${JOINED[@]}"
    OWN_CGROUPS=("${JOINED[@]}" "${OWN_CGROUPS[@]}")
}

# Becomes the command, in the cgroup that was made last.
in_cgroup() {
    local folder
    for folder in "${JOINED[@]}"; do
        echo "$BASHPID" >"$folder/cgroup.procs"
    done
    exec "$@"
}

# Starts the fixture server in a cgroup of its own. ORIGINAL has its limits.
start_target() {
    make_cgroup "${1:-fl-test-$BASHPID}"
    LIMIT_FILES=("$QUOTA" "$MEMORY_MAX" "$PIDS/pids.max")
    start_server in_cgroup
    ORIGINAL=$(limits)
}

limits() {
    cat "${LIMIT_FILES[@]}"
}

is_as_it_was() {
    [ "$(limits)" = "$ORIGINAL" ]
}

is_tightened() {
    [ "$(cat "$PIDS/pids.max")" = 50 ]
}

# Writes running.json. Its arguments are jq objects, merged into its params and into the whole.
# There, `at(PATH)` is a URL of the server, and `tight` a target that is tightened. A stall of the
# host counts against a CPU quota many times over, so no request is given up for being late.
running_scenario() {
    jq -n --arg server "$SERVER" --argjson pid "$SERVER_PID" 'def at($path): $server + $path;
        def tight: {pid: $pid, cpu_limit: "500m", memory_limit: "64Mi", pids_limit: 50};
        {faultlab: 1, name: "running", plugin: "service", trials: 1,
         params: ({warmup: "0s", load: {url: at("/status/200"), duration: "100ms",
                                        max_lag: "1m", request_timeout: "1m"}} * '"$1"')}
        * '"${2:-"{}"}" >running.json
}

# Usage: run_running EXIT_CODE PARAMS [REST]
run_running() {
    running_scenario "${@:2}"
    run_lab "$1" running.json --allow-host
}

# Starts a run that stays in its window, with the target tightened. Takes a jq object.
start_tightening() {
    running_scenario '{load: {duration: "10m"}}' "({target: tight} * ${1:-"{}"})"
    rm -rf out
    start_faultlab run -o out running.json --allow-host
    await is_tightened
}

#!/usr/bin/env bats
# What a workload meets in its container.
load helpers

@test "limits land as Kubernetes would write them, and are read back" {
    scenario limits '{container: {cpu_request: "250m", cpu_limit: "500m", cpu_period: "50ms",
        memory_limit: "64Mi", pids_limit: 30}}'
    run_lab 0 limits.json
    if [ "$(cgroup_version)" = 1 ]; then
        result_is 'entry.arms.baseline.limits | .["cpu.shares", "cpu.cfs_quota_us",
            "cpu.cfs_period_us", "memory.limit_in_bytes", "pids.max"]' \
            '"256", "25000", "50000", "67108864", "30"'
    else
        result_is 'entry.arms.baseline.limits | .["cpu.weight", "cpu.max", "memory.max",
            "memory.swap.max", "memory.oom.group", "pids.max"]' \
            '"35", "25000 50000", "67108864", "0", "1", "30"'
    fi
}

# bats test_tags=core
@test "a CPU limit throttles, and the kernel's counters show it" {
    scenario busy '{arms: {baseline: {}, fault: {container: {cpu_limit: "200m", cpu_period: "10ms"}}}}' \
        'for ((i = 0; i < 10000; i++)); do :; done'
    run_lab 0 busy.json
    result_is 'each("baseline"; "throttled_periods")' '[0]'
    result_is 'each("fault"; "throttled_periods", "throttled_time", "cpu_time")[0] > 0' 'true, true, true'
}

# bats test_tags=core
@test "an OOM kill is an error, unless oom_kills is judged" {
    hungry_scenario
    run_lab 5 hungry.json
    says stdout OOM-killed
    run_lab 0 hungry.json --set 'expect=[{"metric": "oom_kills", "at_least": 1}]'
    result_is metrics.exit_code 137
    run_lab 0 hungry.json --set container.memory_limit=128Mi
    result_is 'metrics | .oom_kills, (.memory_peak | . == null or . >= 67108864)' '0, true'
}

# bats test_tags=core
@test "a pids limit refuses forks" {
    scenario forks '{container: {pids_limit: 4}, params: {argv: ["sh", "-c",
        "for i in 1 2 3 4 5 6; do sleep 600 & done"]}, expect: [{metric: "exit_code", at_least: 1}]}'
    run_lab 0 forks.json
    result_is 'metrics.pids_refused > 0' true
}

# bats test_tags=root-only
@test "cpus is a real cpuset, and so is a node smaller than the host" {
    first=$(sed -n 's/^Cpus_allowed_list:\t\([0-9]*\).*/\1/p' /proc/self/status)
    scenario cpus '{arms: {pinned: {container: {cpus: "'"$first"'"}}, small: {container: {node_cpus: 1}}}}' \
        "report affinity \$(nproc)"
    run_lab 0 cpus.json
    result_is 'entry.arms[].trials[0].metrics.affinity' '1, 1'
    run_lab 4 cpus.json --set 'arms.pinned.container.cpus="1023"'
}

@test "a node larger than the host is simulated" {
    script_scenario large '{container: {node_cpus: 500}}' <<'SCRIPT'
report affinity "$(nproc)"
report online "$(getconf _NPROCESSORS_ONLN)"
folders=(/sys/devices/system/cpu/cpu[0-9]*/)
report folders "${#folders[@]}"
report core "$(cat /sys/devices/system/cpu/cpu0/topology/core_id)"
SCRIPT
    run_lab 0 large.json
    result_is '(metrics | .affinity, .online, .folders, .core), entry.simulated[0]' \
        "500, 500, 500, $(cat /sys/devices/system/cpu/cpu0/topology/core_id), \"node_cpus\""
    says stdout "Simulated: node_cpus"
}

# bats test_tags=core
@test "a counter that only some kernels have is there with its file, and absent without" {
    script_scenario optional '{}' <<'SCRIPT'
cd "/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)" || exit
for file in memory.peak pids.peak {cpu,memory,io}.pressure; do
    ! cat "$file" || report "file_${file/./_}" 1
done
SCRIPT
    run_lab 0 optional.json
    if [ "$(cgroup_version)" = 1 ]; then
        result_is 'metrics | has("memory_peak"), has("cpu_pressure")' 'true, false'
    else
        result_is '[metrics | keys[] | select(test("^[a-z]+_(peak|pressure)$"))] ==
            [metrics | keys[] | select(startswith("file_"))[5:]]' true
    fi
}

@test "each trial has its own cgroup, PIDs and /tmp, and can read the host's" {
    shared=$(mktemp -d /tmp/fl-test.XXXXXX)
    echo host >"$shared/file"
    script_scenario fresh '{trials: 2, container: {env: {SHARED: "'"$shared"'"}}}' <<'SCRIPT'
processes=(/proc/[0-9]*)
report processes "${#processes[@]}"
report cgroup "$(grep -o 'faultlab-trial.*' /proc/self/cgroup | sort -u)"
report seen "$(cat "$SHARED/file")"
echo trial >"$SHARED/file"
SCRIPT
    run_lab 0 fresh.json
    after=$(cat "$shared/file")
    rm -r "$shared"
    [ "$after" = host ]
    [ "$(stat -f -c %T /var/tmp)" = overlayfs ] || says stdout "The workload wrote under /tmp"
    result_is 'each("baseline"; "processes", "seen"), (each("baseline"; "cgroup") | unique | length)' \
        '[2, 2], ["host", "host"], 2'
}

@test "a trial sees the host's /tmp as it is now, and nothing of the trial before" {
    shared=$(mktemp -d /tmp/fl-test.XXXXXX)
    script_scenario heirs '{trials: 5, container: {env: {SHARED: "'"$shared"'"}},
        before_trial: ["sh", "-c", "cd '"$shared && rm -f ./* && echo >\$FAULTLAB_TRIAL"'"]}' <<'SCRIPT'
work=${FAULTLAB_METRICS%/*}
seen=
for round in 0 1 2 3 4; do [ ! -e "$SHARED/$round" ] || seen+=r$round; done
report state "$seen $(stat -c %a /tmp "$work" | xargs) $(ls -A "$work" | wc -l) $(ls -d /tmp/.heir 2>/dev/null)"
case $FAULTLAB_TRIAL in
1) touch "$work/.heir" ;;
2) chmod 755 /tmp "$work" ;;
3) touch /tmp/.heir ;;
esac
SCRIPT
    run_lab 0 heirs.json
    rm -r "$shared"
    result_is 'each("baseline"; "state")' '[range(5) | "r\(.) 1777 700 1"]'
}

# bats test_tags=root-only
@test "shared memory counts as memory in use" {
    script_scenario shared '{container: {mounts: [{type: "tmpfs", target: "/tmp/heap"}]}}' <<'SCRIPT'
head -c 32M /dev/zero >/tmp/heap/pages
until awk -F, '$2 + 0 >= 32 * 2^20' out/shared/baseline/0-cgroup.memory.csv | grep -q .; do sleep 0.1; done
SCRIPT
    run_lab 0 shared.json
    result_is 'metrics.memory_anon_peak >= 32 * 1048576' true
}

# bats test_tags=root-only
@test "an arm without a cpuset stays on the CPUs that faultlab was given" {
    first=$(sed -n 's/^Cpus_allowed_list:\t\([0-9]*\).*/\1/p' /proc/self/status)
    scenario bound '{arms: {free: {}, pinned: {container: {cpus: "'"$first"'"}}}}' "report affinity \$(nproc)"
    launch_through taskset -c "$first"
    run_lab 0 bound.json
    result_is 'entry.arms[].trials[0].metrics.affinity' '1, 1'
}

# bats test_tags=root-only
@test "under sudo, the workload runs as the invoking user, who owns the result" {
    script_scenario owner '{arms: {baseline: {}, other: {container: {user: "4242:4343"}}}}' <<'SCRIPT'
report id "$(id -u):$(id -g)"
echo output >/dev/stdout
SCRIPT
    launch_through env SUDO_UID=65534 SUDO_GID=65534
    run_lab 0 owner.json
    result_is 'entry.arms[].trials[0].metrics.id' '"65534:65534", "4242:4343"'
    [ "$(find out -printf '%U\n' | sort -u)" = 65534 ]
}

@test "a limit above the one that faultlab runs under is unsupported" {
    scenario inner '{container: {memory_limit: "2Gi"}}'
    script_scenario outer '{container: {memory_limit: "1Gi", cpu_limit: "500m", pids_limit: 100,
        env: {LAB: "'"$STAGE/faultlab"'", ASAN_OPTIONS: "detect_leaks=0"}}}' <<'SCRIPT'
for setting in memory_limit=2Gi cpu_limit=1 pids_limit=100; do
    "$LAB" run inner.json --dry-run --set "container={\"${setting%=*}\": \"${setting#*=}\"}"
    report "${setting%=*}" $?
done
SCRIPT
    run_lab 0 outer.json
    result_is 'metrics | .memory_limit, .cpu_limit, .pids_limit' '4, 4, 4'
    says out/outer/baseline/0-output.log "above the limit of 1 GiB" "above the limit of 0.5" \
        "left of the limit of 100" "runs under a CPU limit of 0.5" "/faultlab-trial-"
}

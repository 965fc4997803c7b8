#!/usr/bin/env bats
# fio and stress-ng beside a workload, and scripts in their place for what they seldom do.
load helpers
load neighbor-helpers

readonly CAPPED='container: {disk: {size: "64Mi", iops: 500}}'
readonly FIO='{'$CAPPED', neighbors: {disk: {tool: "fio"}}}'
readonly STRESS_NG='{neighbors: {hog: {tool: "stress-ng", options: {cpu: 1}}}}'

@test "fio's and stress-ng's own reports become metrics" {
    scenario busy '{'"$CAPPED"', neighbors: {
        disk: {tool: "fio", options: {rw: "randrw", bs: "8k", iodepth: 4}},
        hog: {tool: "stress-ng", options: {cpu: 1, "cpu-method": "int32"}, container: {cpu_request: "250m"}}},
        expect: [{metric: "disk.bytes", arm: "baseline", at_least: "8Ki"},
                 {metric: "hog.operations", arm: "baseline", at_least: 1}]}' 'sleep 0.5'
    run_lab 0 busy.json
    result_is 'metrics | with_entries(select(.key | contains("."))) | keys, all(. > 0)' \
        '["disk.bandwidth", "disk.bytes", "disk.iops", "disk.latency_mean", "disk.latency_p99",
          "disk.operations", "hog.operations", "hog.operations_per_second"], true'
    result_is 'metrics["disk.bytes"] % 8192, entry.simulated' '0, ["disk", "neighbors"]'
    result_is 'entry.arms.baseline.trials[0] | .neighbors[].working <= .window.opened,
        .neighbors[].stopped >= .window.closed' 'true, true, true, true'
    says stdout "neighbor disk (tool fio, rw randrw, bs 8k, iodepth 4)" "Their load is injected"
}

@test "operations that are only queued do not count, and a long queue is no silence" {
    for options in '{iodepth: 1024}' '{iodepth: 100, numjobs: 3}'; do
        scenario busy "$FIO"" * {container: {disk: {iops: 100}}, neighbors: {disk: {options: $options}}}" 'sleep 1'
        run_lab 0 busy.json
        result_is 'metrics | .["disk.operations"] > 0, .["disk.iops"] < 150' 'true, true'
    done
}

@test "even the shortest window gets real neighbors that work" {
    scenario busy "$FIO"' * {trials: 3, neighbors: {other: {tool: "fio"}, third: {tool: "fio"}, fourth: {tool: "fio"},
        ram: {tool: "stress-ng", options: {vm: 1}, duration: "1m"}}, container: {disk: {iops: 100}}}' true
    run_lab 0 busy.json
    result_is 'each("baseline"; "disk.operations") | all(. > 0)' true
    says stdout 'before the neighbor "ram" was halfway through its duration'
}

@test "the window waits for a neighbor's work, not for its start" {
    mock fio <<'SCRIPT'
for _ in 1 2 3 4 5 6; do status 0; sleep 0.05; done
touch "$FOLDER/working"
for ((count = 1; ; count++)); do status $count; sleep 0.02; done
SCRIPT
    scenario busy "$FIO" 'test -e working'
    run_lab 0 busy.json
}

@test "a memory neighbor has filled its memory when the window opens" {
    script_scenario busy '{neighbors: {ram: {tool: "stress-ng", options: {vm: 2, "vm-bytes": "200M"}}}}' <<'SCRIPT'
own=$(grep -E '^[0-9]+:(memory)?:' /proc/self/cgroup | sort -r | head -n 1 | cut -d: -f2- | tr -d :)
report held "$(awk '/^(total_rss|anon) / { print $2 }' /sys/fs/cgroup/"$own"/../*neighbor*/memory.stat)"
sleep 0.5
SCRIPT
    run_lab 0 busy.json
    result_is 'metrics | .held > 170 * 1048576, .memory_peak < 50 * 1048576' 'true, true'
}

@test "a neighbor has a cgroup and limits of its own, and none of the workload's variables" {
    mock fio <<'SCRIPT'
cat /proc/self/cgroup >"$FOLDER/neighbor-cgroups"
env >"$FOLDER/neighbor-env"
for ((count = 1; ; count++)); do status $count; sleep 0.02; done
SCRIPT
    scenario busy "$FIO"' * {container: {env: {MINE: "1"}}, neighbors: {disk: {container: {pids_limit: 33}}}}' \
        'cat /proc/self/cgroup >own-cgroups'
    run_lab 0 busy.json
    grep -Eq '^[0-9]+:(memory)?:.*/faultlab-node-[0-9]+/faultlab-neighbor-[0-9]+$' neighbor-cgroups
    never_says own-cgroups faultlab-neighbor
    never_says neighbor-env MINE
    result_is 'entry.arms.baseline | .neighbor_limits.disk["pids.max"], .limits["pids.max"]' '"33", null'
}

@test "start and duration place a neighbor inside the window" {
    mock fio <<'SCRIPT'
test -e "$FOLDER/opened" || exit
trap 'touch "$FOLDER/stopped"; exit' TERM
for ((count = 1; ; count++)); do status $count; sleep 0.02; done
SCRIPT
    scenario busy "$FIO"' * {neighbors: {disk: {start: "1s", duration: "200ms"}}}' \
        'touch opened; until test -e stopped; do sleep 0.02; done'
    run_lab 0 busy.json
    result_is 'entry.arms.baseline.trials[0] | .window.opened < .neighbors.disk.started,
        .neighbors.disk.stopped < .window.closed' 'true, true'
}

@test "a neighbor that exits early is an error, even with status 0, and is quoted" {
    mock fio <<'SCRIPT'
until test -e "$FOLDER/opened"; do status $((++count)); sleep 0.02; done
echo "that will do"
SCRIPT
    scenario busy "$FIO" 'touch opened; sleep 600'
    run_lab 5 busy.json
    says stdout 'the neighbor "disk" exited early with status 0' "The neighbor's last lines" "that will do"
    result_is 'metrics | has("disk.iops")' false
}

@test "the real fio and stress-ng are an error when they cannot start their workers" {
    scenario busy "$FIO"' * {neighbors: {disk: {options: {numjobs: 16}, container: {pids_limit: 4}}}}' 'sleep 600'
    run_lab 5 busy.json
    says stdout 'the neighbor "disk" could not start a worker'
    scenario busy '{neighbors: {hog: {tool: "stress-ng", options: {vm: 1, "vm-bytes": "60M"},
        container: {memory_limit: "61Mi"}}}}' 'sleep 600'
    run_lab 5 busy.json
    says stdout 'the neighbor "hog" was OOM-killed'
}

@test "a neighbor that stops working, however short the window, or reports a failed job, is an error" {
    mock fio <<<'while :; do status 7; sleep 0.02; done'
    scenario busy "$FIO" 'sleep 600'
    run_lab 5 busy.json
    says stdout 'the neighbor "disk" did no work for'
    scenario busy "$FIO" true
    run_lab 5 busy.json
    says stdout 'the neighbor "disk" did no work for'
    mock fio <<<'while :; do status 7 28; sleep 0.02; done'
    run_lab 5 busy.json
    says stdout 'the neighbor "disk" failed: No space left on device'
}

@test "a stressor that stress-ng skips is an error, although it exits with 0" {
    mock stress-ng <<'SCRIPT'
trap 'printf "metrics:\n    - stressor: cpu\n      bogo-ops: 0\n" >report.yaml; exit 0' TERM
while :; do :; done &
wait
SCRIPT
    scenario busy "$STRESS_NG" true
    run_lab 5 busy.json
    says stdout "its cpu stressor was skipped or completed no operation"
}

@test "a neighbor whose turn never comes is an error, unless the workload broke first" {
    scenario busy "$STRESS_NG"' * {neighbors: {hog: {start: "1m"}}}' true
    run_lab 5 busy.json
    says stdout 'the neighbor "hog" was skipped, as the window closed'
    scenario busy "$STRESS_NG"' * {neighbors: {hog: {start: "1m"}}}' 'exit 3'
    run_lab 5 busy.json
    says stdout "the workload exited with status 3"
}

@test "a timeout that is judged still gets the neighbor's report" {
    scenario busy "$FIO"' + {timeout: "3s", expect: [{metric: "timed_out", arm: "baseline", equals: 1},
        {metric: "disk.operations", arm: "baseline", at_least: 1}]}' 'sleep 600'
    run_lab 0 busy.json
}

@test "a workload cannot report a neighbor's metric" {
    scenario busy "$FIO" 'report disk.iops 5000'
    run_lab 5 busy.json
    says stdout 'faultlab measures "disk.iops" itself'
}

@test "only listed options and words pass" {
    for option in filename directory name opendir exec_prerun exec_postrun write_iolog write_lat_log \
        read_iolog cgroup output server runt 'bs=4k --filename'; do
        scenario busy "$FIO"" * {neighbors: {disk: {options: {\"$option\": \"x\"}}}}" true
        faultlab 2 validate busy.json
        says stderr "busy.json:" "unknown key \"$option\""
    done
    for option in hdd sock exec swap thrash cpu-online ignite-cpu temp-path yaml log-file job all; do
        scenario busy "$STRESS_NG"" * {neighbors: {hog: {options: {\"$option\": 1}}}}" true
        faultlab 2 validate busy.json
        says stderr "unknown key \"$option\""
    done
    for options in '{ioengine: "exec"}' '{ioengine: "net"}' '{ioengine: "external:x.so"}' \
        '{rw: "read --filename=x"}' '{bs: "4k --filename=x"}' '{size: "(4k*2)"}'; do
        scenario busy "$FIO"" * {neighbors: {disk: {options: $options}}}" true
        faultlab 2 validate busy.json
        says stderr neighbors.disk.options
    done
}

@test "a neighbor that could not do as it says is refused with the cure" {
    while IFS='|' read -r settings cure; do
        scenario busy "$settings" true
        faultlab 2 validate busy.json
        says stderr "$cure"
    done <<'CASES'
{neighbors: {a: {options: {}}}}|add "tool"
{neighbors: {a: {tool: "stress-ng"}}}|it would do nothing
{neighbors: {a: {tool: "stress-ng", options: {cpu: 1, "vm-bytes": "1G"}}}}|add "vm": 1
{neighbors: {a: {tool: "stress-ng", options: {vm: 1}, container: {memory_limit: "64Mi"}}}}|would be OOM-killed
{neighbors: {a: {tool: "fio", options: {ioengine: "psync", iodepth: 8}}}}|use numjobs
{neighbors: {a: {tool: "fio", options: {bs: 1000}}}}|whole number of sectors
{neighbors: {a: {tool: "fio", options: {size: "60M"}}}, container: {disk: {size: "64Mi"}}}|more than the disk has room for
{neighbors: {a: {tool: "fio", options: {size: "12M"}}}, container: {disk: {size: "16Mi"}}}|more than the disk has room for
{neighbors: {a: {tool: "fio", options: {rate: "1M", rate_iops: 10}}}}|not both
CASES
}

@test "it warns of a neighbor that would hardly be felt" {
    scenario busy '{container: {cpu_request: 1}, neighbors: {a: {tool: "fio"}, b: {tool: "stress-ng", options: {cpu: 1}}}}'
    faultlab 0 validate busy.json
    says stderr "as fast as memory" "gets only the CPU that the workload leaves"
}

@test "without the tool, or the memory, the scenario is unsupported" {
    scenario busy '{neighbors: {ram: {tool: "stress-ng", options: {vm: 1, "vm-bytes": "1T"}}}}' true
    run_lab 4 busy.json
    says stdout "this host can spare"
    scenario busy "$FIO" true
    launch_through env PATH=/nonexistent
    run_lab 4 busy.json
    says stdout "apt-get install fio"
}

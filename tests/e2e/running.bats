#!/usr/bin/env bats
# shellcheck disable=SC2016 # What is in single quotes is for jq, or for a workload's shell.
# The service plugin without argv, against a server that the test has started.
load helpers
load service-helpers
load staging-helpers
load neighbor-helpers

# A neighbor that leaves a mark if it is ever started.
marking_neighbor() {
    mock fio <<'SCRIPT'
touch "$FOLDER/pressed"
for ((count = 1; ; count++)); do status "$count"; sleep 0.02; done
SCRIPT
    mkdir -p disk
    touch -d @0 disk
    chmod 777 "$FOLDER"
}
readonly PRESSING='{neighbors: {disk: {tool: "fio", dir: "disk", options: {size: "64k"}}}}'

@test "it sends load and nothing else, and reports no zeros of an empty container" {
    start_server
    run_running 0 '{ready: {url: at("/status/204")}, load: {duration: "300ms"}}'
    result_is 'metrics | .requests, .errors, .healthy_before, .healthy_after' '30, 0, 1, 1'
    result_is 'metrics | has("cpu_time", "oom_kills", "exit_code", "startup_time")' 'false, false, false, false'
    result_is 'entry.arms.baseline | .jdk, .limits, .trials[0].series["cgroup.cpu"]' 'null, null, null'
    server_saw .requests 36
}

@test "whatever faultlab did not create takes --allow-host, but not to validate or plan" {
    start_server
    mkdir disk
    running_scenario '{}' "({target: tight} + $PRESSING)"
    run_lab 2 running.json
    says stderr "running.json:" "params.load.url: this would send requests to a running service" \
        "target.cpu_limit: this would tighten" "neighbors.disk.dir: this would press" "add --allow-host"
    faultlab 2 compare running.json --from-arm baseline --to-arm baseline
    [ ! -e out ]
    faultlab 0 validate running.json
    faultlab 0 run running.json --dry-run --set target=null
    says stdout "it takes --allow-host"
    server_saw .requests 0
}

@test "an unhealthy service gets no fault" {
    start_server
    marking_neighbor
    for params in '{ready: {url: at("/status/503")}}' '{ready: {url: at("/fail/3")}}' \
        '{load: {url: env.REFUSING}}' \
        '{ready: {url: at("/status/200")}, warmup: "100ms", load: {url: at("/status/500")}}'; do
        run_running 5 "$params" "$PRESSING"
        result_says "so it got no fault"
        result_is 'metrics.healthy_before, entry.arms.baseline.trials[0].window' '0, null'
        [ ! -e pressed ]
        [ "$(stat -c %Y disk)" = 0 ]
    done
    run_running 0 '{}' "$PRESSING"
    [ -e pressed ]
}

@test "it waits for the service to recover, and goes no further if it does not" {
    start_server
    running_scenario '{ready: {url: at("/status/200")},
        load: {url: null, argv: ["sh", "-c", "kill -STOP \($pid); touch loaded; echo error_rate 0 >>$FAULTLAB_METRICS"]}}'
    start_faultlab run -o out running.json --allow-host
    await test -e loaded
    kill -0 "$PID"
    kill -CONT "$SERVER_PID"
    expect_exit 0
    result_is 'metrics | .healthy_after, has("health_recovery_time")' '1, true'

    run_running 5 '{ready: {url: at("/status/200"), timeout: "200ms"}, load: {url: at("/exit/15")}}' '{trials: 3}'
    result_says "had not recovered 200 ms after the window"
    result_is 'each("baseline"; "healthy_after"), (metrics | has("health_recovery_time"))' '[0], false'
}

# bats test_tags=real-speed,plain-only
@test "a neighbor presses on the node's memory while the service is under load" {
    start_server
    run_running 0 '{load: {duration: "500ms"}}' '{target: {pid: $pid},
        neighbors: {hog: {tool: "stress-ng", options: {vm: 1, "vm-bytes": "64M"}}}}'
    result_is '(metrics | .requests, .errors), (entry.arms.baseline.trials[0].neighbors.hog | has("working"))' '50, 0, true'
    result_is 'entry.simulated, (entry.arms.baseline.target.finding | startswith("In baseline"))' '["neighbors"], true'
}

@test "a load tool must say how many of its requests failed" {
    start_server
    run_running 5 '{ready: {url: at("/status/200")}, load: {url: null, argv: ["true"]}}'
    result_says "did not say how many of its requests failed"
}

@test "settings that could have no effect on a running service are refused" {
    start_server
    while IFS='|' read -r params rest phrase; do
        running_scenario "$params" "$rest"
        faultlab 2 validate running.json
        says stderr "$phrase"
    done <<'CASES'
{}|{container: {cpu_limit: "1"}}|limits go under "target"
{}|{jvm_args: ["-Xmx1g"]}|would have no effect
{}|{expect: [{metric: "oom_kills", at_most: 0}]}|starts no workload to measure
{}|{neighbors: {disk: {tool: "fio"}}}|give it a "dir"
{}|{neighbors: {hog: {tool: "stress-ng", options: {cpu: 1}, dir: "."}}}|stress-ng uses no disk
{}|{target: {cpu_limit: "1"}}|the target names nothing
{}|{target: {pid: 1, unit: "a"}}|has a pid too
{ready: {url: "/health"}}|{}|write a whole URL
{ready: {log: "up"}}|{}|needs params.argv
{load: {url: "/"}}|{}|has no params.argv
{argv: ["true"], load: {url: "http://shop.invalid/"}}|{}|refuses the host "shop.invalid"
CASES
    running_scenario '{load: {url: "HTTPS://Shop.invalid:8443/"}}'
    faultlab 0 validate running.json
}

# 127.0.0.2 is on loopback too, but not among the names that faultlab takes for its own host.
# bats test_tags=host-only
@test "another host must show a certificate that the system trusts" {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -keyout key -out certificate 2>/dev/null
    for case in 127.0.0.1:0 127.0.0.2:5; do
        openssl s_server -www -accept "${case%:*}:0" -key key -cert certificate >"$case" 2>&1 </dev/null 3>&- &
        await grep -q ACCEPT "$case"
        SERVER=https://$(awk '/ACCEPT/ { print $2 }' "$case") SERVER_PID=$! run_running "${case#*:}" '{load: {rate: 10}}'
    done
    result_says certificate
}

@test "a comparison of JDKs passes no running service" {
    start_server
    fake_jdk old 91.0.1
    fake_jdk new 92.0.1
    running_scenario '{}'
    faultlab 4 compare --from old --to new running.json --allow-host
    says stdout "running already, on a JDK of its own"
    server_saw .requests 0
}

# bats test_tags=host-only,plain-only
@test "fio presses on the disk under its dir, in a folder that goes with the trial" {
    dir=$(mktemp -d /tmp/fl-dir.XXXXXX)
    echo mine >"$dir/data"
    script_scenario pressed '{trials: 2, neighbors: {disk: {tool: "fio", dir: "'"$dir"'",
        options: {rw: "write", size: "64k", bs: "64k", rate_iops: 50, direct: 0}}}}' <<SCRIPT
report files "\$(cat $dir/faultlab-*/data | wc -c)"
report written "\$(cat $dir/faultlab-*/data | tr -d '\\0' | wc -c)"
SCRIPT
    run_lab 0 pressed.json --allow-host
    result_is 'each("baseline"; "files"), (each("baseline"; "written") | min > 0)' '[65536, 65536], true'
    result_is entry.simulated '["neighbors"]'
    [ "$(cat "$dir"/*)" = mine ]
    rm -r "$dir"
    run_lab 4 pressed.json --allow-host
    says stdout "cannot write in its dir"
}

@test "its folder goes even if a deploy swaps the link to its dir, and renames the dir" {
    marking_neighbor
    mv disk old
    mkdir new
    ln -s old disk
    script_scenario deploy "$PRESSING" <<'SCRIPT'
touch running
until [ -e deployed ]; do sleep 0.02; done
SCRIPT
    start_faultlab run -o killed deploy.json --allow-host
    await test -e running
    ln -sfn new disk
    kill -KILL "$PID"
    expect_exit 137
    await has_no_leftovers
    rm running
    start_faultlab run -o out deploy.json --allow-host
    await test -e running
    mv new newer
    touch deployed
    expect_exit 0
    rmdir old newer
}

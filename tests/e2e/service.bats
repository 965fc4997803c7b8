#!/usr/bin/env bats
# The service plugin, on a service that is not Java.
# shellcheck disable=SC2016
load helpers
load load-helpers
load service-helpers

LOG=out/service/baseline/0-service.log

@test "a service is started, warmed up unmeasured, loaded and stopped, on a port of its own" {
    run_service 0 '{ready: {url: "/status/200"}, warmup: "200ms", load: {url: "/echo/1"}}' \
        '{container: {memory_limit: "64Mi"}}'
    result_is 'metrics | .requests, .errors, .threads, .exit_code, .collector, .cpus_seen' '10, 0, 1, 0, null, null'
    result_is 'metrics | [.startup_time, .shutdown_time, .latency_p99, .memory_anon_peak] | map(. > 0) | all' true
    [ "$(grep -c '^GET /echo/1' "$LOG")" -eq 30 ]
    says "$LOG" '"requests": 31,'
    fits_the_terminal
}

@test "\${PORT} is the same in argv, the environment, the probe, headers and bodies" {
    run_service 0 '{argv: (script("echo \"$1 $PORT $ADDRESS\"; exec $0 $1") + ["${PORT}"]),
        ready: {log: "${PORT} :${PORT}", port: "${PORT}"},
        load: {url: "http://localhost:${PORT}/echo/1", headers: {"X-Port": "${PORT}"}, body: "at ${PORT}"}}' \
        '{container: {env: {ADDRESS: ":${PORT}"}}}'
    read -r port rest <"$LOG"
    [ "$rest" = "$port :$port" ]
    tr -d '\r' <"$LOG" >requests
    says requests "POST /echo/1" "X-Port: $port" "at $port"
}

@test "requests take turns by weight, each with its own method, headers, body and statuses" {
    TOKEN=hunter2-secret run_service 0 '{load: {rate: 400, headers: {Accept: "shared", Authorization: "${env:TOKEN}"},
        requests: [{url: "/echo/1", weight: 5}, {url: "/status/404", weight: 2, expect_status: 404},
                   {url: "/echo/2", method: "put", headers: {accept: "own"}, body: "<cart/>"}]}}'
    result_is 'metrics | .requests, .errors' '40, 0'
    for count in '25 ^GET /echo/1' '5 ^PUT /echo/2' '25 Accept: shared' '5 accept: own' '5 <cart/>' '30 Authorization'; do
        [ "$(grep -c "${count#* }" "$LOG")" -eq "${count%% *}" ] || fail "not $count"
    done
    never_says out hunter2-secret
}

@test "lost connections are errors, and Connection: close gives each request its own" {
    run_service 5 '{load: {url: "/reset/2"}}'
    result_says 'add the header "Connection: close"'
    run_service 0 '{ready: {log: " "}, load: {url: "/status/200", rate: 50, headers: {connection: "Close"}}}'
    tail -n 1 "$LOG" >server.json
    json_is server.json '.requests, .connections >= 5' '5, true'
}

@test "a service that answers 500 at once never meets a latency bound" {
    bound='{metric: "latency_p99", arm: "baseline", at_most: "1h"}'
    run_service 5 '{load: {url: "/status/500"}}' "{expect: [$bound]}"
    result_says '100% of requests failed'
    run_service 5 '{load: {url: "/status/500"}}' "{expect: [$bound, {metric: \"error_rate\", arm: \"baseline\", equals: 1}]}"
    result_says '"latency_p99" was not reported'
    for url in 'http://127.0.0.1:${PORT}/status/500' '--url=http://localhost:$PORT/status/500'; do
        run_service 5 '{load: {argv: ["sh", "-c", "echo latency_p99 0 >$FAULTLAB_METRICS; : '"$url"'"]}}' "{expect: [$bound]}"
        result_says 'the service answers with status 500'
    done
}

@test "a service that never gets ready yields what it lacked, its exit status and its last lines" {
    run_service 5 '{argv: script("trap \"exit 4\" TERM; echo no database; sleep 60 & wait"), ready: {timeout: "1s"}}'
    result_says 'not ready within its ready.timeout of 1 s' 'it listened on no port' 'exited with status 4'
    says stdout '| no database'
    run_service 5 '{ready: {url: "/status/503", timeout: "1s"}}'
    result_says 'HTTP status 503'
    run_service 5 '{argv: server[:1], ready: {timeout: "1s"}}'
    result_says 'Pass it ${PORT}'
    run_service 5 '{argv: server[:1], ready: {log: " "}, load: {url: "/status/200"}}'
    result_says 'nothing listened where the load went'
}

@test "a service that dies yields its exit status and its last lines, at any stage" {
    run_service 5 '{argv: script("echo bad configuration >&2; exit 9")}'
    result_says 'exited early with status 9'
    says stdout '| bad configuration'
    run_service 5 '{warmup: "1h", load: {url: "/exit/3"}}'
    result_says 'exited early with status 3'
    run_service 5 '{load: {url: "/exit/3", duration: "1h"}}'
    result_says 'exited early with status 3'
    run_service 5 '{argv: script("$0 $PORT & exit 0"), ready: {log: "never"}}'
    result_says 'keep it running, in the foreground'
    run_service 5 '{argv: script("while :; do $0 $PORT; done"), load: {url: "/exit/3", duration: "300ms"}}'
    result_says 'the server ended while its start script ran on'
}

@test "a port that is served from outside the trial's cgroup is an error, and gets no request" {
    start_server
    outside=${SERVER##*:}
    for params in "{ready: {port: $outside}}" "{ready: {url: \"$SERVER/status/200\"}}" \
        "{load: {url: \"$SERVER/status/200\"}}" "{load: {argv: [\"true\", \"$SERVER/status/200\"]}}"; do
        run_service 5 "$params"
        result_says "port $outside is served from outside the trial's cgroup"
    done
    run_service 5 "{argv: server[:1], ready: {log: \" \"}, load: {argv: [\"true\", \"--url=$SERVER/\"]}}"
    result_says "port $outside is served from outside"
    run_service 0 "{load: {argv: [\"true\", \"--out=$SERVER/status/500\"]}}"
    server_saw .requests 0
}

@test "the stop signal and its grace are the scenario's, and a script that drops it is named" {
    run_service 0 '{argv: script("trap \"echo asked; exit 0\" USR1; $0 $PORT & wait"), stop: {signal: "usr1"}}'
    says "$LOG" asked
    run_service 0 '{argv: script("trap : TERM; $0 $PORT"), stop: {grace: "100ms"}}'
    result_says 'killed, as it had not stopped within its grace' 'left idle'
    result_is metrics.stop_killed 1
    run_service 0 '{argv: script("$0 $PORT; true")}'
    result_says 'The start script does not pass the stop signal on'
    says "$LOG" '"requests": 0'
}

# bats test_tags=real-speed
@test "latency that still falls in the window earns a warning" {
    run_service 0 '{load: {url: "/warm/30", rate: 200, duration: "1s"}}'
    result_says 'latency was still falling'
}

@test "one trial shows the time before, during and after a neighbor" {
    neighbor='tool: "stress-ng", options: {cpu: 1}, container: {cpu_limit: "200m"}'
    run_service 0 '{load: {url: "/status/200", duration: "4s"}}' \
        "{neighbors: {cpu: {$neighbor, start: \"300ms\", duration: \"300ms\"}}}"
    result_is 'metrics | [.latency_p99_before, .latency_p99_during, .latency_p99_after] | map(. > 0)' '[true, true, true]'
    result_is 'metrics | .recovered == (if has("recovery_time") then 1 else 0 end)' true
    run_service 0 '{load: {url: "/status/200"}}' "{neighbors: {cpu: {$neighbor}}}"
    result_is 'metrics | .latency_p99_during, .recovered, .recovery_time' 'null, null, null'
}

@test "the user's own tool runs outside the limits, and reports through the metrics file" {
    cat >tool <<'SCRIPT'
dd if=/dev/zero of=/dev/null bs=64M count=1 &&
    printf '%s\n' "requests 200" "errors $2" "port $((PORT == $1))" >>"$FAULTLAB_METRICS"
SCRIPT
    run_service 0 '{load: {argv: ["sh", "tool", "${PORT}", "0"]}}' '{container: {memory_limit: "16Mi"}}'
    result_is 'metrics | .requests, .port, .latency_p99' '200, 1, null'
    run_service 5 '{load: {argv: ["sh", "tool", "${PORT}", "3"]}}'
    result_says '1.5% of requests failed'
    run_service 5 '{load: {argv: ["sh", "-c", "echo no such script >&2; exit 2"]}}'
    result_says 'load.argv exited with status 2: no such script'
    run_service 5 '{load: {argv: ["sh", "-c", "echo startup_time 0 >$FAULTLAB_METRICS"]}}'
    result_says 'the plugin measures "startup_time" itself'
}

# Usage: run_tool EXIT_CODE PATH METRIC_LINES [REST], for a tool that names the path and sends nothing.
run_tool() {
    run_service "$1" '{load: {request_timeout: "'"${PATIENCE:-1m}"'", argv: ["sh", "-c",
        "printf \"$1\" >$FAULTLAB_METRICS", "http://127.0.0.1:${PORT}'"$2"'", "'"$3"'"]}}' "${@:4}"
}

@test "a hang or a reset that the user's tool did not count is an error, unless it is expected" {
    PATIENCE=50ms run_tool 5 /ignore/1 'requests 200\nerrors 0\n'
    result_says '100% of requests failed' 'gives no answer within load.request_timeout'
    result_is 'metrics | .requests, .errors, .error_rate' '200, null, 1'
    PATIENCE=50ms run_tool 1 /ignore/1 'error_rate 0\n' '{expect: [{metric: "error_rate", at_most: 0.01}]}'
    PATIENCE=50ms run_tool 0 /ignore/1 'p99 0\n' '{expect: [{metric: "error_rate", at_least: 0.5}]}'
    run_tool 5 /reset/1 'p99 0\n'
    result_says 'refuses or drops the connection'
}

@test "failures that the user's tool did count stay as it counted them" {
    run_tool 0 /ignore/1 'error_rate 0.3\n' '{expect: [{metric: "error_rate", equals: 0.3}]}'
    run_tool 0 /ignore/1 'requests 0\nerrors 0\n' '{expect: [{metric: "requests", equals: 0}]}'
    run_tool 0 /status/500 'requests 200\nerrors 1\n'
    result_is 'metrics | .errors, .error_rate' '1, null'
}

@test "the manual's wrk script reports through JSON pointers" {
    awk '/^```$/ { on = 0 } on; /^```lua$/ { on = 1 }' "$CHECKOUT/docs/shell/service.md" >report.lua
    awk '/^```$/ { on = 0 } on; /^```yaml$/ { on = ++blocks == 2 }' "$CHECKOUT/docs/shell/service.md" |
        sed 's/-d10s/-d1s/; s|/orders|/status/200|' >wrk.yaml
    cat >>wrk.yaml <<'END'
faultlab: 1
name: wrk
plugin: service
END
    run_lab 0 wrk.yaml --trials 1 --set params.warmup=100ms --set "params.argv=[\"$STAGE/fixtures/http-server\", \"\${PORT}\"]"
    result_is 'metrics | .requests > 0, .errors, .latency_p99 > 0' 'true, 0, true'
    grep '^{' out/wrk/baseline/0-load.out >report.json
    result_is 'metrics.latency_p99 * 1e6 | round' "$(jq .p99 report.json)"

    sed -i 's|/status/200|/hang/20|' wrk.yaml
    run_lab 5 wrk.yaml --trials 1 --set params.warmup=0s --set params.load.request_timeout=50ms \
        --set "params.argv=[\"$STAGE/fixtures/http-server\", \"\${PORT}\"]"
    says stdout "the service gives no answer within load.request_timeout"
}

# bats test_tags=root-only
@test "files move to the scratch disk, and are read from it again once evicted" {
    mkdir -p data/.hidden
    head -c 1M /dev/urandom >data/.hidden/.1
    run_service 0 '{argv: script("ln -s .hidden/.1 data/1; findmnt -n -o SOURCE -T data/1; touch data/new; exec $0 $PORT"),
        files: ["data"], evict_interval: "0s", load: {url: "/file/1"}}' \
        '{container: {disk: {size: "32Mi"}}, arms: {baseline: {}, fault: {params: {evict: true}},
          written: {params: {evict: true, load: {url: "/write/1"}}},
          unread: {params: {evict: true, load: {url: "/status/200"}}}}}'
    says "$LOG" /dev/loop
    result_is 'each("baseline", "fault", "unread"; "files_reread")' '[null], [1048576], [0]'
    result_is 'each("written"; "files_reread")[0] | . != null and . < 1048576' true
    result_says 'In unread, a window went by in which the service read none'
    says stdout 'Simulated: evict'
    [ ! -e data/new ]
}

@test "slips in a service's options are refused, with the place and the cure" {
    while IFS='|' read -r params phrase; do
        service_scenario "$params"
        faultlab 2 validate service.json
        says stderr service.json: "$phrase"
    done <<'END'
{load: {url: "http://shop.invalid/"}}|write 127.0.0.1
{load: {url: "health"}}|this is not an HTTP URL
{load: {url: "/", argv: ["wrk"]}}|params.load.url
{load: {body: "b", argv: ["wrk"]}}|params.load.argv
{load: {requests: [{weight: 2}]}}|url
{load: {headers: {"A": "b\nc"}}}|holds a line break
{ready: {prot: 80}}|did you mean "port"
{ready: {port: 70000}}|from 1 to 65535
{stop: {signal: "STOPP"}}|STOPP
{files: ["lib"]}|container.disk
END
}

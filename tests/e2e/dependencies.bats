#!/usr/bin/env bats
# Dependencies, their faults, and the commands before and after a trial.
# shellcheck disable=SC2016
load helpers
load service-helpers
load image-helpers

# Writes app.json. Its workload is the script on stdin, and `db` is the fixture server, changed by a
# jq object. Any script can call `ask`, which succeeds if db answers soon, and `tell TEXT`.
app_scenario() {
    local tools='ask() { curl -sfm "${2:-5}" --noproxy "*" "127.0.0.1:${PORT:db}${1:-/status/200}"; }
tell() { echo "$*" >>'"$FOLDER"'/shared/events; }
'
    mkdir -pm 777 shared
    jq -n --arg server "$STAGE/fixtures/http-server" --arg tools "$tools" --arg workload "$(cat)" '
        def script($text): ["bash", "-c", $tools + $text, $server];
        {faultlab: 1, name: "app", plugin: "command", trials: 1,
         params: {argv: script("report() { echo \"$@\" >>\"$FAULTLAB_METRICS\"; }\n" + $workload)},
         dependencies: {db: ({argv: [$server, "${PORT:db}"]} * '"$1"')}} * '"${2:-"{}"}" >app.json
}

events_are() {
    [ "$(paste -sd, shared/events)" = "$1" ] || fail "the events are $(paste -sd, shared/events)"
}

@test "dependencies start in order, before the hooks and the workload, each with a port of its own" {
    app_scenario '{argv: script("tell db; trap \"tell db-stop; exit\" TERM; \"$0\" $PORT & wait")}' '{trials: 2,
        dependencies: {cache: {argv: script("ask && tell cache; trap \"tell cache-stop; exit\" TERM; \"$0\" ${PORT} & wait")}},
        container: {env: {URL: "db:${PORT:db}", SPRING: "${PORT:8080}"}},
        before_trial: [script("ask && tell load $FAULTLAB_TRIAL"), {argv: script("tell $WORD"), env: {WORD: "index"}}],
        after_trial: script("ask && tell reset")}' <<'SCRIPT'
ask && tell work
[ "$URL" = "db:${PORT:db}" ] && [ "${PORT:db}" != "${PORT:cache}" ] && report spring "$SPRING"
SCRIPT
    run_lab 0 app.json
    events_are "$(printf 'db,cache,load %s,index,work,reset,cache-stop,db-stop\n' 0 1 | paste -sd,)"
    result_is 'metrics | .spring, .["db.fault_time"], .["cache.cpu_time"] >= 0' '"${PORT:8080}", 0, true'
    never_says out/result.json '"index"'
}

@test "they and the hooks are outside the workload's limits, and its figures" {
    app_scenario '{argv: script("dd if=/dev/zero of=/dev/null bs=64M count=1 && exec \"$0\" $PORT"), container: {pids_limit: 17}}' \
        '{container: {memory_limit: "24Mi"}, before_trial: ["dd", "if=/dev/zero", "of=/dev/null", "bs=64M", "count=1"]}' <<<ask
    run_lab 0 app.json
    result_is 'metrics.oom_kills, (entry.arms.baseline | .dependencies.db.limits["pids.max"], .limits["pids.max"])' '0, "17", null'
    faultlab 0 run app.json --dry-run
    says stdout "for the dependency db" pids.max=17
}

@test "one that lives for the scenario is started once, and logs to each trial" {
    app_scenario '{lifetime: "scenario", argv: script("tell db; exec \"$0\" $PORT")}' \
        '{trials: 2, arms: {a: {}, b: {dependencies: {db: {fault: {action: "pause", start: "0s"}}}, params: {argv: ["true"]}}}}' <<<'ask /echo/1'
    run_lab 0 app.json
    events_are db
    says out/app/a/0-dependency-db.log "GET /echo/1"
    says out/app/a/1-dependency-db.log "GET /echo/1"
}

# bats test_tags=root-only
@test "with a disk, the workload's CPU request still counts against a dependency's" {
    app_scenario '{}' '{container: {cpu_request: "4", disk: {size: "16Mi"}}}' <<'SCRIPT'
if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
    own=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup) file=cpu.weight
else
    own=/sys/fs/cgroup/cpu$(grep -E ':(cpu|cpu,cpuacct):' /proc/self/cgroup | cut -d: -f3) file=cpu.shares
fi
report own "$(cat "$own/$file")"
report node "$(cat "$own/../$file")"
SCRIPT
    run_lab 0 app.json
    result_is 'metrics | .node == .own' true
}

# bats test_tags=root-only
@test "a kept one does not hold on to the first trial's scratch disk" {
    app_scenario '{lifetime: "scenario"}' '{trials: 3, container: {disk: {size: "16Mi"}}}' <<<'ask && mkdir "$FAULTLAB_DISK/once"'
    run_lab 0 app.json
}

# bats test_tags=real-speed
@test "ready waits for a text, a URL and a command together" {
    app_scenario '{argv: script("\"$0\" $PORT & sleep 0.1; echo -n open on; sleep 0.1; echo \" $PORT\"; sleep 0.1; tell up; wait"),
        ready: {log: "open on ${PORT:db}", url: "http://127.0.0.1:${PORT:db}/status/204", argv: ["test", "-s", "shared/events"]}}' <<<'tell work'
    run_lab 0 app.json
    events_are up,work
    [ -z "$(find out -name '*ready*')" ]

    while IFS='|' read -r ready phrase; do
        app_scenario "{ready: ({timeout: \"1s\"} + $ready)}" <<<'tell again'
        run_lab 5 app.json
        result_says 'the dependency "db" was not ready within its ready.timeout of 1 s' "$phrase"
    done <<'CASES'
{log: "never"}|did not hold the text "never"
{url: "/status/503"}|503
{argv: ["sh", "-c", "echo not yet; exit 3"]}|status 3: not yet
{port: 1}|nothing took connections on port 1
CASES
    events_are up,work
}

@test "a port that something else serves is refused, before any hook can touch that" {
    "$STAGE/fixtures/http-server" >server.log 3>&- &
    await test -s server.log
    port=$(grep -oEm1 '[0-9]+' server.log | head -n 1)
    app_scenario "{argv: [\"sleep\", \"600\"], ready: {port: $port}}" '{before_trial: script("tell load"), after_trial: script("tell reset")}' <<<true
    run_lab 5 app.json
    result_says "cannot have port $port"
    [ ! -e shared/events ]
}

@test "a dependency that dies is an error, whatever the workload makes of it" {
    app_scenario '{argv: ["sh", "-c", "echo no licence; exit 9"]}' <<<true
    run_lab 5 app.json
    says stdout 'the dependency "db" exited before it was ready, with status 9' "The dependency's last lines: | no licence"
    result_is 'entry.arms.baseline.trials[0].failed_dependency' '"db"'
    app_scenario '{argv: ["true"]}' <<<true
    run_lab 5 app.json
    result_says "in the foreground"
    app_scenario '{argv: ["absent"]}' <<<true
    run_lab 5 app.json
    result_says 'did not start: cannot start "absent"'

    for lifetime in trial scenario; do
        app_scenario "{lifetime: \"$lifetime\"}" <<<'ask /exit/1; sleep 600'
        run_lab 5 app.json
        result_says 'the dependency "db" died with status 3'
    done
    app_scenario '{argv: script("\"$0\" $PORT & until [ -e shared/go ]; do sleep 0.02; done; dd if=/dev/zero of=/dev/null bs=64M count=1; wait"),
        container: {memory_limit: "24Mi"}}' <<<'touch shared/go; sleep 600'
    run_lab 5 app.json
    result_says 'the dependency "db" was OOM-killed'
}

@test "a pause stops every process for its time, and is on the record" {
    app_scenario '{argv: script("setsid \"$0\" $PORT & wait"), fault: {action: "pause"}}' <<<'ask /status/200 0.3; report code $?'
    run_lab 0 app.json
    result_is 'metrics.code, entry.simulated' '28, ["dependency_faults"]'

    app_scenario '{fault: {action: "pause", duration: "300ms"}}' <<<'ask /status/200 60'
    run_lab 0 app.json
    result_is 'metrics["db.fault_time"] >= 0.3' true

    app_scenario '{fault: {action: "pause", start: "100ms"}}' '{after_trial: script("ask")}' <<<'sleep 0.2'
    run_lab 0 app.json
    result_is 'entry.arms.baseline.trials[0] | .dependency_faults.db.started >= .window.opened + 0.1' true
    says out/report.html "fault on the dependency db"
}

@test "a kill is no error, and is followed by a new start if it has a duration, or a hook needs one" {
    starter='argv: script("tell db; exec \"$0\" $PORT")'
    app_scenario "{$starter, fault: {action: \"kill\", duration: \"200ms\"}}" <<<'until ask; do sleep 0.02; done; tell work'
    run_lab 0 app.json
    events_are db,db,work
    rm shared/events
    app_scenario "{$starter, lifetime: \"scenario\", fault: {action: \"kill\"}}" '{trials: 2}' <<<'ask || tell refused'
    run_lab 0 app.json
    events_are db,refused,db,refused
    rm shared/events
    app_scenario "{$starter, fault: {action: \"kill\"}}" '{after_trial: script("ask && tell reset")}' <<<true
    run_lab 0 app.json
    events_are db,db,reset
}

# bats test_tags=core
@test "a limit holds for its time, and a kept dependency gets its own back" {
    app_scenario '{lifetime: "scenario", container: {pids_limit: 50},
        argv: script("\"$0\" $PORT & while :; do :; done"), fault: {action: "limit", cpu_limit: "100m", pids_limit: 40, memory_limit: "200Mi"}}' \
        '{trials: 2}' <<<'sleep 0.5'
    run_lab 0 app.json
    result_is 'each("baseline"; "db.throttled_time")[] > 0' 'true, true'
    result_is 'entry.arms.baseline.dependencies.db | .limits["pids.max"], (.fault_limits | .["pids.max"], length)' '"50", "40", 3'
    run_lab 5 app.json --set dependencies.db.fault.pids_limit=60
    result_says "would not tighten it"
}

# bats test_tags=real-speed
@test "a killed one comes back with its files, and it is an error if it does not, or dies behind a script" {
    app_scenario '{argv: script("[ ! -e /tmp/fl-row ] || tell found; touch /tmp/fl-row; exec \"$0\" $PORT"),
        fault: {action: "kill", duration: "100ms"}}' <<<'until ask; do sleep 0.02; done'
    run_lab 0 app.json
    events_are found

    app_scenario '{argv: script("[ ! -e /tmp/fl-lock ] || { tell stuck; exec sleep 600; }; touch /tmp/fl-lock; exec \"$0\" $PORT"),
        ready: {log: "", timeout: "3s"}, fault: {action: "kill", duration: "100ms"}}' <<<'until grep -q stuck shared/events; do sleep 0.02; done'
    run_lab 5 app.json
    result_says "was started again after its kill, and was not ready" 'before "db" had come back'

    app_scenario '{argv: script("\"$0\" $PORT; sleep 600")}' <<<'ask /exit/1; while ask; do :; done'
    run_lab 5 app.json
    result_says 'the dependency "db" no longer takes connections'
}

@test "both sides of a comparison share a kept one, and its death is neither's doing" {
    app_scenario '{lifetime: "scenario", argv: script("tell db; exec \"$0\" $PORT")}' \
        '{trials: 2, max_trials: 2, arms: {old: {}, new: {}}}' <<<'ask "$WAY"'
    "$STAGE/faultlab" compare app.json --from-arm old --to-arm new -o shared-one >stdout 2>stderr || true
    json_is shared-one/result.json '.scenarios[].verdict' '"met", "met"'
    events_are db
    faultlab 5 compare app.json --from-arm old --to-arm new -o died \
        --set arms.old.container.env.WAY=/exit/1 --set dependencies.db.lifetime=trial
    says stdout 'the dependency "db" died'
}

@test "a fault that did not land is an error, and one that was cut short is noted" {
    app_scenario '{fault: {action: "pause", start: "1h"}}' <<<true
    run_lab 5 app.json
    result_says 'the dependency "db" got no fault, as the window closed first'
    app_scenario '{fault: {action: "pause", duration: "1h"}}' <<<true
    run_lab 0 app.json
    result_says 'before the fault of "db" had lasted its duration'
}

# bats test_tags=real-speed
@test "a service gets the ports in its arguments, and its latency is split by the fault" {
    service_scenario '{argv: script("[ ${PORT:db} -gt 0 ] && exec \"$0\" $PORT"), warmup: "200ms",
        load: {duration: "1s", requests: [{url: "/status/200", name: "good"}, {url: "/status/500", name: "bad"}]}}' \
        '{dependencies: {db: {argv: server, fault: {action: "pause", start: "200ms", duration: "200ms"}}},
          expect: [{metric: "errors", at_least: 1}, {metric: "errors.good", equals: 0}, {metric: "latency_p99.good", at_most: "1h"}]}'
    run_lab 0 service.json
    result_is 'metrics | .["requests.good"], .["errors.bad"], has("latency_p99.bad"), has("latency_p99_during")' '50, 50, false, true'
}

@test "a hook that fails or hangs is an error, and after_trial runs after a failure too" {
    app_scenario '{}' '{before_trial: [["sh", "-c", "echo no such table; exit 4"], script("tell more")], after_trial: script("tell reset")}' <<<'tell work'
    run_lab 5 app.json
    says stdout 'before_trial: "sh" exited with status 4' "The command's last lines: | no such table"
    events_are reset
    app_scenario '{}' '{after_trial: {argv: ["sleep", "600"], timeout: "100ms"}}' <<<true
    run_lab 5 app.json
    result_says 'after_trial: "sleep" had not ended after 100 ms'
    app_scenario '{}' '{timeout: "200ms", after_trial: script("ask && tell late")}' <<<'sleep 600'
    run_lab 5 app.json
    result_says "timed out"
    events_are reset,late
}

@test "an abort ends the wait for a dependency, a hook or a pause" {
    for case in '{argv: script("tell here; sleep 600")}|{}|true' '{}|{before_trial: script("tell here; sleep 600")}|true' \
        '{lifetime: "scenario", fault: {action: "pause"}}|{after_trial: script("tell never")}|tell here; sleep 600'; do
        IFS='|' read -r db rest workload <<<"$case"
        rm -rf out shared
        app_scenario "$db" "$rest" <<<"$workload"
        start_faultlab run -o out app.json
        await test -s shared/events
        kill "$PID"
        expect_exit 6
        result_is 'entry.arms.baseline.trials[0].status' '"aborted"'
        events_are here
    done
}

# bats test_tags=root-only
@test "a dependency runs from an image, and its probe and a hook run among its files" {
    make_root
    echo stored >root/srv/row && chmod 666 root/srv/row
    make_image layout --config.entrypoint httpd --config.user app --config.workingdir /srv
    app_scenario '{argv: null, image: "layout", container: {args: ["-f", "-p", "127.0.0.1:${PORT}"]},
        ready: {argv: ["sh", "-c", "wget -qO- 127.0.0.1:$PORT/row"]}}' \
        '{before_trial: {in: "db", argv: ["sh", "-c",
            "id -un; cat row; grep CapBnd /proc/self/status; grep -c \" /proc/sys proc ro\" /proc/mounts; echo loaded >row"]}}' <<<'report row "$(ask /row)"'
    run_lab 0 app.json
    result_is 'metrics.row, entry.arms.baseline.dependencies.db.image.digest' "\"loaded\", \"$(digest_of layout)\""
    says out/app/baseline/0-before_trial.log "app stored CapBnd:" "a80425fb 2"
    run_lab 5 app.json --set dependencies.db.image=./root
    result_says 'the dependency "db": the image'
}

@test "slips in the keys of dependencies and hooks are named" {
    while IFS='|' read -r db rest phrase; do
        app_scenario "$db" "$rest" <<<true
        faultlab 2 validate app.json
        says stderr app.json: "$phrase"
    done <<'CASES'
{argv: null}|{}|starts nothing
{fault: {start: "1s"}}|{}|this fault does nothing
{fault: {action: "limit"}}|{}|limits nothing
{fault: {action: "pause", cpu_limit: "1"}}|{}|takes no limit
{fault: {action: "stall"}}|{}|pause, kill or limit
{ready: {url: "http://example.com/"}}|{}|refuses the host
{}|{container: {env: {A: "${PORT:bd}"}}}|has no dependency "bd"
{}|{arms: {a: {dependencies: {db: null}}}}|has no dependency "db"
{lifetime: "scenario"}|{arms: {a: {}, b: {dependencies: {db: {container: {cpu_limit: 1}}}}}}|can differ only in its "fault"
{}|{dependencies: {proxy: {argv: ["x", "${PORT:db}"], lifetime: "scenario"}}}|the same lifetime
{}|{dependencies: {"1st": {argv: ["x"]}}}|start with a letter
{}|{neighbors: {db: {tool: "stress-ng", options: {cpu: 1}}}}|a neighbor has this name too
{}|{before_trial: "psql -f reset.sql"}|no shell splits this
{}|{before_trial: [["ok"], "mixed"]}|write a list of strings
{}|{after_trial: {argv: ["x"], in: "bd"}}|has no dependency "bd"
{}|{requires: {files: {"initdb": "x"}}}|no whole path
CASES
    scenario plain '{container: {env: {A: "${PORT:db}"}}, requires: {files: {"/no/*/file": "make it"}}}'
    run_lab 4 plain.json
    says stdout 'the file /no/*/file is missing; run `make it`'
}

@test "the manual's examples are valid, and the schema takes each form of a hook" {
    launch_through env DB_PASSWORD=sesame
    for page in images dependencies; do
        code_in_doc "shell/$page" yaml >"$page.yaml"
        faultlab 0 validate "$page.yaml"
        [ ! -s stderr ]
    done
    "$STAGE/faultlab" schema >schema.json
    app_scenario '{fault: {action: "kill"}}' '{before_trial: ["a", "b"], after_trial: {argv: ["a"], in: "db"},
        container: {mounts: [{target: "/a", type: "tmpfs", ro: true}]},
        arms: {a: {before_trial: [["a"], {argv: ["b"]}], after_trial: null, dependencies: {db: {fault: null}}}}}' <<<true
    faultlab 0 validate app.json
    /usr/bin/python3 -m jsonschema -i app.json schema.json
}

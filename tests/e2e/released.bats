#!/usr/bin/env bats
# What users wrote, built or stored with each release in tests/released must still work.
# shellcheck disable=SC2016
# bats file_tags=host-only
load helpers
load staging-helpers

# Runs the function in a copy of each release's folder.
for_each_release() {
    local release
    for release in "$CHECKOUT"/tests/released/*/; do
        rm -rf release
        cp -r "$release" release
        "$1"
    done
}

build_plugin() {
    mkdir release/plugins
    cc -shared -fPIC -Irelease/include -o release/plugins/example.so release/example.c
    chmod -R go-w release
}

check_names() {
    "$CHECKOUT/tests/released/names" "$STAGE/faultlab" >today
    LC_ALL=C comm -23 release/names.txt today >stdout
    [ -s release/names.txt ]
    [ ! -s stdout ] || fail "released names are gone"
}

check_scenarios() {
    build_plugin
    launch_through env TOKEN=not-for-results
    faultlab 0 validate release/scenarios --plugin-dir release/plugins
    [ "$(grep -c ': valid$' stdout)" = "$(find release/scenarios -type f | wc -l)" ]
    run_lab 0 release/scenarios/{minimal.json,arms.json,sweep.yaml,syscalls.yaml,plugin.json} \
        --plugin-dir release/plugins
    result_is '[.scenarios[].expectations[].verdict] | unique, length' '["met"], 10'
    result_is '.scenarios[-1].arms.baseline.trials[0] | .findings[0].kind, .metrics.namespace_pid, (.series | has("size"))' \
        '"example", 2, true'
}

check_results() {
    cd release/results || return
    faultlab 0 report run
    says stdout "size is 4 KiB in fault, against 1 KiB in baseline" "Verdict: met"
    says run/report.html "CPUs in use"
    [ "$(wc -l <run/trials.csv)" = 17 ]
    faultlab 0 report compare
    says stdout "Verdict: not_met"
    faultlab 0 merge shard-0 shard-1 -o merged
    json_is merged/result.json '.scenarios[].arms.baseline.trials | map(.metrics.size)' '[1, 1], [100, 100]'
    faultlab 0 publish scheduled --textfile scheduled.prom
    says stdout passed
    cd ../..
    faultlab 0 compare release/scenarios/arms.json --from-arm baseline --to-arm fault --gate size \
        --accept release/accept.yaml -o release/accepted
}

check_journal() {
    local journal=release/journal.jsonl place=state/faultlab-4242-0badcafe.journal
    mkdir -p state
    install -m 600 "$journal" "$place"
    faultlab 0 clean --json
    json_is stdout '.runs_cleaned, .leftovers' '1, []'

    # Now as of this boot, with a folder, a cgroup and a limit that are there.
    make_cgroup "fl-test-$BASHPID"
    mkdir -p faultlab-4242-0badcafe/scratch "$PIDS/faultlab-4242-0badcafe" state
    echo 50 >"$PIDS/pids.max"
    jq -c --arg boot "$(cat /proc/sys/kernel/random/boot_id)" --arg here "$FOLDER" --arg pids "$PIDS" \
        --arg identity "$(stat -c %d:%i "$PIDS")" 'select(.made != "loop") |
        if .boot then .boot = $boot elif .made == "limit" then .path = $pids | .identity = $identity
        else .path |= (sub("^/var/tmp"; $here) | sub("^/sys/fs/cgroup/lab.scope"; $pids)) end' \
        "$journal" >moved
    install -m 600 moved "$place"
    faultlab 0 clean
    [ ! -e faultlab-4242-0badcafe ]
    [ ! -e "$PIDS/faultlab-4242-0badcafe" ]
    [ "$(cat "$PIDS/pids.max")" = max ]
}

@test "every released command, option, key, metric and scenario is still there" {
    for_each_release check_names
}

@test "released scenarios load and run, and so does a plugin built on the released header" {
    for_each_release check_scenarios
}

@test "released results are reported, merged and published, and an accept file still accepts" {
    for_each_release check_results
}

@test "a released journal is undone" {
    for_each_release check_journal
}

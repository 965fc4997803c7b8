#!/usr/bin/env bats
# The commands other than `run`, and the command line itself.
load helpers

as_nobody() {
    launch_through setpriv --reuid=65534 --regid=65534 --clear-groups
    chmod 777 .
}

@test "every command has --help" {
    for command in run compare diff merge publish report init list describe validate schema explain doctor jdks clean; do
        faultlab 0 "$command" --help
        says stdout "Usage: faultlab $command"
    done
    faultlab 0 --help
    says stdout "run Run scenarios"
}

@test "bad usage exits 2 with a suggestion, and prints no result" {
    faultlab 2 rnu
    says stderr 'did you mean "run"?'
    faultlab 2 run cpu-shares --trails 3
    says stderr 'did you mean "--trials"?'
    faultlab 2 run cpu-share
    says stderr 'did you mean "cpu-shares"?'
    faultlab 2 run cpu-shares --trials 0
    faultlab 2 run
    faultlab 2
    [ ! -s stdout ]
    [ ! -e faultlab-results ]
}

@test "list and describe show what is shipped, from any folder" {
    faultlab 0 list --json
    scenarios=$(basename -s .json "$CHECKOUT"/scenarios/*.json | jq -Rn '[inputs] | sort')
    plugins=$(basename -a "$CHECKOUT"/plugins/* | jq -Rn '[inputs] - ["kit"] | sort')
    json_is stdout '([.scenarios[].name] | sort), [.plugins[].name], [.tools[].name]' \
        "$scenarios, $plugins, [\"fio\", \"stress-ng\"]"
    faultlab 0 list
    says stdout "cpu-shares A CPU request of exactly 1"
    faultlab 0 describe cpu-shares
    says stdout fixed-limit legacy_shares event_loops
    faultlab 0 describe command --json
    json_is stdout .plugin.options.argv.required true
    faultlab 0 describe fio
    says stdout iodepth "default randread" latency_p99
    faultlab 2 describe comand
    says stderr 'did you mean "command"?'
}

@test "the schema accepts the shipped scenarios and refuses unknown keys" {
    faultlab 0 schema
    mv stdout schema.json
    check() {
        /usr/bin/python3 -c 'import json, jsonschema, sys
jsonschema.validate(json.load(open(sys.argv[1])), json.load(open("schema.json")))' "$1" 2>stderr
    }
    for file in "$STAGE"/scenarios/*.json; do
        check "$file"
    done
    scenario bad '{params: {argv: ["true"], colour: 1}}'
    check bad.json || true
    says stderr "'colour' was unexpected"
}

@test "the reference page is what the program describes" {
    "$CHECKOUT/packaging/reference" "$STAGE/faultlab" | diff - "$CHECKOUT/docs/reference.md"
}

@test "validate and --dry-run start nothing and write nothing" {
    scenario idle '{container: {memory_limit: "64Mi"}}' 'touch ran'
    faultlab 0 validate idle.json
    says stdout "idle.json: valid"
    faultlab 0 run idle.json --dry-run
    says stdout "=67108864" "Nothing was started"
    [ "$(echo *)" = "idle.json sanitizers stderr stdout" ]
}

@test "jdks looks in JAVA_HOME, PATH, SDKMAN and FAULTLAB_JDKS" {
    fake_jdk home 91.0.1
    fake_jdk path 92.0.1
    fake_jdk user/.sdkman/candidates/java/93-tem 93.0.1
    fake_jdk "many jdks/first" 94.0.1
    fake_jdk single 95.0.1
    launch_through env -u SDKMAN_DIR "JAVA_HOME=$PWD/home" "PATH=$PWD/path/bin:$PATH" \
        "HOME=$PWD/user" "FAULTLAB_JDKS=$PWD/many jdks:$PWD/single"
    faultlab 0 jdks --json
    json_is stdout '[.jdks[:5][] | .found_in], (.jdks[] | select(.default) | .version)' \
        '["FAULTLAB_JDKS", "FAULTLAB_JDKS", "SDKMAN", "PATH", "JAVA_HOME"], "91.0.1"'
}

@test "jdks looks in the distribution's folder" {
    compgen -G '/usr/lib/jvm/*/bin/java' >/dev/null || skip "the distribution has no JDK installed"
    launch_through env -u JAVA_HOME -u FAULTLAB_JDKS PATH=/nowhere "HOME=$PWD"
    faultlab 0 jdks --json
    json_is stdout '[.jdks[].found_in] | unique' '["the distribution"]'
}

@test "the default JDK gives way to one that fits, and the report says so" {
    fake_jdk jdks/old 91.0.1
    fake_jdk jdks/middle 92.0.1
    fake_jdk jdks/new 93.0.1
    export JAVA_HOME=$PWD/jdks/old FAULTLAB_JDKS=$PWD/jdks
    versions='[entry.arms[].jdk.version]'
    scenario pick '{affects: ">=92", arms: {free: {}, pinned: {jdk: "92"}}}'
    run_lab 0 pick.json
    result_is "$versions" '["93.0.1", "92.0.1"]'
    says stdout 'The default JDK, 91.0.1, does not fit "affects"'
    run_lab 0 pick.json --jdk 91
    result_is "$versions" '["91.0.1", "92.0.1"]'
    run_lab 0 pick.json --set affects=null --set 'requires.jdk=">=92 <93"'
    result_is "$versions" '["92.0.1", "92.0.1"]'
    run_lab 4 pick.json --jdk 99
    says stdout "no JDK 99 was found" FAULTLAB_JDKS
}

@test "doctor finds this host ready" {
    faultlab 0 doctor --json
    json_is stdout '.ready, .host.cgroup' "true, $(cgroup_version)"
}

# bats test_tags=root-only
@test "without root the verdict is unsupported, and it and doctor say what to type" {
    scenario plain '{}'
    as_nobody
    run_lab 4 plain.json
    result_is '.verdict, entry.arms.baseline.trials' '"unsupported", []'
    says stdout "sudo $STAGE/faultlab run -o out plain.json"
    faultlab 4 doctor
    says stdout "sudo $STAGE/faultlab doctor"
}

# bats test_tags=root-only
@test "as root without CAP_SYS_ADMIN, the cure is a privileged container" {
    scenario plain '{}'
    launch_through setpriv --bounding-set=-sys_admin --inh-caps=-sys_admin
    run_lab 4 plain.json
    says stdout --privileged
    faultlab 4 doctor
    says stdout --privileged
}

@test "output that cannot be written is a failure" {
    launch_through sh -c 'exec "$@" >/dev/full' sh
    for word in schema --version --help; do
        faultlab 5 "$word"
        says stderr "cannot write to standard output"
    done
}

#!/usr/bin/env bats
# Loading scenario files: what is refused, and what arms, --set and variables come to.
load helpers

# The file on stdin, then a good one, must exit 2 with these phrases before anything is made.
refuses() {
    cat >bad.json
    scenario good '{}' 'touch ran'
    faultlab 2 validate bad.json
    says stderr "$@"
    faultlab 2 run good.json bad.json
    says stderr "$@"
    [ ! -e ran ] && [ ! -e state ] && [ ! -e faultlab-results ] && [ ! -s stdout ]
}

# The text becomes the scenario's second line.
refuses_line() {
    refuses "${@:2}" <<<'{"faultlab": 1, "name": "bad", "plugin": "command", "params": {"argv": ["true"]},
'"$1}"
}

@test "broken JSON" {
    refuses_line '"trials": 1,' "bad.json:2:12:" "trailing comma"
    refuses_line '"trials": 1 "title": "x"' "bad.json:2:13:" 'add the ","'
    refuses_line '// why' "bad.json:2:1:" "no comments"
    refuses_line '```' "bad.json:2:1:" "code fence"
    refuses_line '"trials": 01' "bad.json:2:11:" "not a JSON value"
    refuses_line '"title": "a\u0000b"' "bad.json:2:12:" "NUL"
    refuses_line $'"title": "\xe9"' "bad.json:2:11:" "save the file as UTF-8"
    refuses_line '"trials": 1} {' "bad.json:2:14:" "remove it"
    refuses "bad.json:1:1:" "empty" </dev/null
    refuses "bad.json:1:1:" "convert it from YAML" <<<'faultlab: 1'
}

@test "an unknown key, arm, metric or plugin" {
    refuses_line '"container": {"cpu_limt": "1"}' "bad.json:2:15: container.cpu_limt" \
        'did you mean "cpu_limit"?'
    refuses_line '"container": {"memory": "1Gi"}' 'did you mean "memory_limit"?'
    refuses_line '"cpu_limit": "1"' "bad.json:2:1:" 'move it under "container"'
    refuses_line '"expect": [{"metric": "wall_time", "arm": "baselin", "at_most": 1}]' \
        "bad.json:2:36: expect[0].arm" 'did you mean "baseline"?'
    refuses "expect[0].metric" 'did you mean "threads"?' <<<'{"faultlab": 1, "name": "bad",
        "plugin": "cpu-shares", "expect": [{"metric": "thread", "at_most": 1}]}'
    refuses "bad.json:1:32: plugin" 'did you mean "command"?' \
        <<<'{"faultlab": 1, "name": "bad", "plugin": "comand"}'
}

@test "a duplicate key" {
    refuses_line '"name": "again"' "bad.json:2:1:" 'duplicate key "name", first given on line 1'
}

@test "a bad quantity" {
    refuses_line '"container": {"memory_limit": "512m"}' "bad.json:2:15: container.memory_limit" \
        'did you mean "512Mi"?'
    refuses_line '"container": {"memory_limit": 512}' 'did you mean "512Mi"?'
    refuses_line '"container": {"memory_limit": "1GB"}' ambiguous '"1Gi"'
    refuses_line '"container": {"cpu_limit": 500}' 'did you mean "500m"?'
    refuses_line '"container": {"cpu_request": "2", "cpu_limit": "1"}' "lower cpu_request too"
    refuses_line '"container": {"cpu_period": 100000}' "means seconds" '"100ms"'
    refuses_line '"timeout": "soon"' "bad.json:2:1: timeout" '"30s"'
}

@test "an extends cycle" {
    refuses_line '"arms": {"a": {"extends": "b"}, "b": {"extends": "a"}}' \
        "bad.json:2:39: arms.b.extends" "a -> b -> a" 'remove one "extends"'
}

@test "an expectation that makes no sense" {
    arms='"arms": {"a": {}, "b": {}}, "expect": [{"metric": "wall_time", "arm": "a", '
    refuses_line "$arms"'"versus": "b", "equals": 1}]' 'use "at_least"'
    refuses_line "$arms"'"versus": "a", "at_most": 1}]' "with itself"
    refuses_line "$arms"'"at_least": 2, "at_most": 1}]' "swap them"
    refuses_line "$arms"'"at_most": "1Gi"}]' "not a duration"
    refuses_line "$arms"'"shows": "cure"}]' "give one kind of bound"
    refuses_line '"expect": [{"metric": "error_rate", "at_most": 5}]' 'did you mean "5%"?'
    refuses_line '"expect": [{"metric": "memory_of_limit", "at_most": 0.8}]' "set container.memory_limit"
    refuses_line '"metrics": {"wall_time": {"unit": "ms"}}' "metrics.wall_time.unit" "always seconds"
}

@test "input over a limit" {
    refuses_line "\"title\": \"$(head -c 1048576 /dev/zero | tr '\0' x)\"" bad.json "limit of 1 MiB"
    refuses_line "\"tags\": $(printf '[%.0s' {1..32})" "bad.json:2:40:" "limit of 32 levels"
    refuses_line "\"arms\": $(jq -cn '[range(65) | {"a\(.)": {}}] | add')" \
        "bad.json:2:1: arms" "limit of 64"
    refuses_line '"arms": {"a": {}, "b": {}}, "trials": 50001' "bad.json:2:29:" "at most 50000"
}

@test "CRLF, a byte-order mark and other unit spellings change nothing" {
    scenario clean '{container: {memory_limit: "64Mi", cpu_limit: "500m"}}'
    faultlab 0 run clean.json --dry-run --json
    limits=$(jq -c '.scenarios[0].arms.baseline.limits' stdout)
    { printf '\xef\xbb\xbf\r\n' && sed 's/64Mi/64 mib/; s/500m/0.5/; s/$/\r/' clean.json; } >saved.json
    faultlab 0 run saved.json --dry-run --json
    json_is stdout entry.arms.baseline.limits "$limits"
}

@test "arms are merge patches, and only jvm_args appends" {
    script_scenario merged '{jvm_args: ["-Da=1"], container: {env: {A: "top", B: "top"}}, arms: {
        baseline: {},
        child: {jvm_args: ["-Db=two words"], container: {env: {A: "child"}}},
        grandchild: {extends: "child", container: {env: {B: null}}}}}' <<'SCRIPT'
report seen "$FAULTLAB_ARM $A ${B-unset} $JAVA_TOOL_OPTIONS"
SCRIPT
    run_lab 0 merged.json
    result_is 'entry.arms[].trials[0].metrics.seen' '"baseline top top -Da=1",
        "child child top -Da=1 \"-Db=two words\"",
        "grandchild child unset -Da=1 \"-Db=two words\""'
}

@test "--set changes the top level or one arm, and warns when an arm overrides it" {
    script_scenario set '{arms: {baseline: {}, fault: {container: {env: {A: "arm"}}}}}' <<'SCRIPT'
report seen "$A $B"
SCRIPT
    run_lab 0 set.json --set container.env.A=top --set arms.fault.container.env.B=7 --set trials=2
    result_is 'each("baseline"; "seen"), each("fault"; "seen")' '["top", "top"], ["arm 7", "arm 7"]'
    says stderr 'arm "fault" overrides this value'
    run_lab 2 set.json --set arms.falt.container.cpu_limit=1
    says stderr 'did you mean "fault"?'
    run_lab 2 set.json --set container.memory_limit=512m
    says stderr "set.json: --set container.memory_limit"
}

@test "a secret reaches the workload and is never stored" {
    mkdir folder
    script_scenario folder/secret '{name: "secret", container: {env: {PLAIN: "plain-value"}}}' <<'SCRIPT'
token='${env:TOKEN}'
echo "token $token"
report echoed "$token"
report length "${#token}"
report places '${SCENARIO_DIR}' "$PWD" '${OTHER}'
SCRIPT
    export TOKEN=hunter2hunter2
    run_lab 0 folder/secret.json --set container.env.SET=set-value
    result_is 'metrics.length, metrics.places' "14, \"$PWD/folder $PWD/folder \${OTHER}\""
    for value in hunter2 plain-value set-value; do
        never_says out "$value"
        never_says stdout "$value"
    done
    unset TOKEN
    run_lab 2 folder/secret.json
    says stderr "the variable TOKEN is not set"
}

@test "a secret stays out when it is quoted, split or made a name" {
    export TWO_LINES=$'first"SECRET\nsecondSECRET' WORD=wordSECRET
    script_scenario echoed "{jvm_args: [\"-Dp=\${env:TWO_LINES}\"]}" <<'SCRIPT'
echo "$JAVA_TOOL_OPTIONS"
report '${env:TWO_LINES}'
SCRIPT
    scenario named '{}' "report \${env:WORD} 1"
    run_lab 5 echoed.json named.json
    says stdout '| "-Dp=***"' "holds a secret"
    never_says out SECRET
    never_says stdout SECRET
}

@test "a number that stands for text keeps its digits" {
    scenario digits '{}' "report seen \"\$A \$B\""
    run_lab 0 digits.json --set container.env.A=1.10 --set 'arms.baseline={"container":
        {"env": {"B": 12345678901234567890}}}'
    result_is metrics.seen '"1.10 12345678901234567890"'
    run_lab 4 digits.json --set jdk=99.10
    says stdout 99.10
}

@test "users' text cannot steer the terminal" {
    scenario text '{title: "a\u001b[2Jb"}' 'printf "c\033[2Jd"; exit 1'
    run_lab 5 text.json
    says stdout 'a\x1b[2Jb' 'c\x1b[2Jd'
    never_says stdout $'\033'
}

#!/usr/bin/env bats
# What a terminal gets, and what a log gets.
load helpers

# Runs faultlab on a terminal, after these settings of env, and leaves both its streams in `screen`.
on_a_terminal() {
    rm -rf out
    env -u CI -u NO_COLOR TERM=xterm "$@" script -qec "$STAGE/faultlab run -o out quick.json" /dev/null \
        </dev/null >screen
}

@test "colour is for a terminal alone, and never under NO_COLOR" {
    scenario quick '{expect: [{metric: "exit_code", equals: 0}]}'
    on_a_terminal
    says screen $'Verdict: \e[1;32mmet\e[0m' $'\rquick: round 1 of 1, baseline; about 2 s left\r'
    on_a_terminal NO_COLOR=1
    never_says screen $'\e'
    says screen $'\rquick: round 1 of 1'
    for plain in CI=true TERM=dumb; do
        on_a_terminal "$plain"
        never_says screen $'\e'
        never_says screen $'\rquick'
    done
}

@test "a log gets plain lines, with the time left of the whole run" {
    scenario first '{trials: 2, trial_time: "30s", arms: {a: {}, b: {}}}'
    scenario second '{trial_time: "1h"}'
    run_lab 0 first.json second.json
    [[ $(head -n 1 stderr) == "first: round 1 of 2, "[ab]"; about 1 h 2 min left" ]]
    ! grep -qP '[\r\e]' stdout stderr || fail "a log got more than plain lines"
}

@test "a table of the longest names still fits 80 columns, and loses nothing" {
    arm=$(printf 'a%.0s' {1..64})
    metric=$(printf 'm%.0s' {1..64})
    script_scenario long "{arms: {$arm: {}, b: {}}}" <<<"report $metric 7"
    run_lab 0 long.json
    fits_the_terminal
    [ "$(sed -n '/^  1 trial/,/^$/p' stdout | grep -oE 'm{9,}' | tr -d '\n')" = "$metric$metric" ]
}

@test "what all arms share is said once, each setting with its value" {
    scenario shared '{container: {workdir: "set"}, jvm_args: ["-Xint"], arms: {a: {}, b: {container: {pids_limit: 50}}}}'
    mkdir set
    run_lab 0 shared.json
    says out/report.html "container.workdir set" "-Xint"
    never_says out/report.html "-Xint set"
}

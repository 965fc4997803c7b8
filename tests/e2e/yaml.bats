#!/usr/bin/env bats
# Scenarios in YAML: the same meaning, strictness and errors as in JSON.
load helpers

# Prints a scenario of four lines, and then the text.
yaml_with() {
    printf '%s\n' 'faultlab: 1' 'name: mine' 'plugin: command' 'params: {argv: ["true"]}' "$1"
}

refuses_yaml() {
    yaml_with "$1" >bad.yaml
    faultlab 2 validate bad.yaml
    says stderr "${@:2}"
}

@test "a YAML scenario runs, with its merges and its values as typed" {
    cat >mine.yml <<'YAML'
faultlab: 1
name: mine
plugin: command
trials: 1
params:
  argv:
    - sh
    - -c
    - |
      echo "seen $A $B $C" >>"$FAULTLAB_METRICS"
arms:
  baseline:
    container:
      env: &env {A: 1.10, B: no, C: True}  # None of them changes.
  fault:
    container:
      env: {<<: *env, B: 010}
YAML
    run_lab 0 mine.yml
    result_is 'entry.arms[].trials[0].metrics.seen' '"1.10 no True", "1.10 010 True"'
    yaml_with 'jdk: 99.10' >old.yaml
    run_lab 4 old.yaml
    says stdout 99.10
}

@test "errors in YAML name the line, the column and the cure" {
    refuses_yaml $'container:\n  cpu_limt: 1' "bad.yaml:6:3: container.cpu_limt" '"cpu_limit"?'
    refuses_yaml $'arms:\n  baseline:' "bad.yaml:6:3: arms.baseline" "write {}"
    refuses_yaml 'name: again' "bad.yaml:5:1:" "first given on line 2"
    refuses_yaml $'container:\n\tcpu_limit: 1' "bad.yaml:6:1:" "replace the tab"
    refuses_yaml 'title: a: b' "bad.yaml:5:9:" "in quotes"
    refuses_yaml 'title: "open' "bad.yaml:5:8:" "close the quote"
    refuses_yaml $'title: \xe9 a' "bad.yaml:5:" "save the file as UTF-8"
    refuses_yaml '```' "bad.yaml:5:1:" "code fence"
    refuses_yaml $'---\nfaultlab: 1' "bad.yaml:6:1:" "second YAML document"
    echo '# nothing' >empty.yaml
    printf 'apiVersion: v1\nkind: Pod\n' >pod.yaml
    faultlab 2 validate empty.yaml pod.yaml
    says stderr "empty.yaml:1:1: the file is empty" "faultlab init --from"
}

@test "YAML over a limit" {
    refuses_yaml "title: $(head -c 1048576 /dev/zero | tr '\0' x)" "limit of 1 MiB"
    refuses_yaml "tags: $(head -c 500000 /dev/zero | tr '\0' '[')" "bad.yaml:5:38:" "32 levels"
    bomb='a0: &a0 [x, x, x, x]'
    for level in {1..25}; do
        bomb+=$'\n'"a$level: &a$level [*a$((level - 1)), *a$((level - 1)), *a$((level - 1))]"
    done
    refuses_yaml "$bomb" "aliases expand to over the limit of 1 MiB"
}

@test "a folder's YAML scenarios run beside its JSON ones, and other YAML is passed over" {
    mkdir all
    scenario all/a '{name: "first"}'
    { printf '\xef\xbb\xbf' && yaml_with 'trials: 1' | sed 's/$/\r/'; } >all/b.YAML
    printf 'kind: Pod\n---\nkind: Service\n' >all/manifest.yaml
    run_lab 0 all
    result_is '.scenarios[].name' '"first", "mine"'
    says stderr "passing over all/manifest.yaml"
    yaml_with 'title: "open' >all/c.yml
    run_lab 2 all
    says stderr "all/c.yml:5:8:"
}

@test "a scenario from a pipe may be either" {
    yaml_with 'tags: [one]' >mine.yaml
    scenario plain '{}'
    faultlab 0 validate <(cat mine.yaml) <(cat plain.json)
    launch_through sh -c 'cat mine.yaml | "$@"' sh
    faultlab 0 run - --tag one --dry-run --json
    json_is stdout entry.name '"mine"'
    faultlab 2 run - --tag other --dry-run
    says stderr "no scenario has that tag"
}

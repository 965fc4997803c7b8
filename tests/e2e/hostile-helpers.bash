# shellcheck shell=bash
# Oversized, deep and self-multiplying input, for each kind of file that faultlab reads.

# Usage: repeated COUNT TEXT, where %d in the text counts up.
repeated() {
    awk -v count="$1" -v text="$2" 'BEGIN { for (i = 0; i < count; i++) printf text, i }'
}

alias_bomb() {
    echo 'a0: &a0 [[], [], [], [], [], [], [], [], []]'
    for level in {1..30}; do
        echo "a$level: &a$level [$(repeated 8 "*a$((level - 1)), ")*a$((level - 1))]"
    done
}

# Usage: refuses FILE PHRASE ARGUMENT...; the file is the last argument. It appends to `seconds`.
refuses() {
    launch_through /usr/bin/time -qao seconds -f "%e $1" prlimit --as=$((256 << 20))
    faultlab 2 "${@:3}" "$1"
    says stderr "$1" "$2"
    rm "$1"
}

refuse_scenarios() {
    local head='{"faultlab": 1, "name": "a", "plugin": "command", "params": {"argv": ["true"]},'
    truncate -s 4G large.json && refuses large.json "limit of 1 MiB" validate
    repeated 1000000 '[' >deep.json && refuses deep.json "limit of 32 levels" validate
    repeated 500000 '- ' >deep.yaml && refuses deep.yaml "limit of 32 levels" validate
    alias_bomb >bomb.yaml && refuses bomb.yaml "aliases expand to over the limit" validate
    echo "[$(repeated 500000 0,)0]" >wide.json && refuses wide.json "limit of 300000 values" validate
    echo "$head \"jvm_args\": [$(repeated 200000 '"-a",')\"-a\"], \"arms\": {$(repeated 63 '"a%d": {},') \"b\": {}}}" >arms.json
    refuses arms.json "for each arm, its settings are over the limit" validate
    echo "$head \"tags\": [$(repeated 50000 '"a",')\"a\"], \"sweep\": {\"timeout\": [$(seq -s, 1000)]}}" >points.json
    refuses points.json "for each point of the sweep, its settings are over the limit" validate
    echo "$head \"sweep\": {$(repeated 30000 '"container.env.K%d": [1],') \"trials\": [1]}}" >settings.json
    refuses settings.json "limit of 64 settings" validate
}

refuse_manifests() {
    truncate -s 4G large.yaml && refuses large.yaml "limit of 16 MiB" init --from
    repeated 1000000 '{"a":' >deep.json && refuses deep.json "limit of 128 levels" init --from
    alias_bomb >bomb.yaml && refuses bomb.yaml "aliases written out" init --from
    echo "[$(repeated 4000000 0,)0]" >wide.json && refuses wide.json "limit of 500000 values" init --from
}

refuse_the_rest() {
    local stored=$CHECKOUT/tests/released/0.1.0/results/run
    truncate -s 4G large.json && refuses large.json "limit of 1024 MiB" report
    repeated 4000000 '[' >deep.json && refuses deep.json "not a whole result" report
    alias_bomb >bomb.yaml && refuses bomb.yaml "aliases expand" diff "$stored" "$stored" --accept
    {
        printf 'Full thread dump VM:\n\n'
        repeated 400000 '"a" #%d prio=5 tid=0x1 nid=0x1 runnable\n   java.lang.Thread.State: RUNNABLE\n\tat a.b(c)\n\n'
    } >threads.txt
    refuses threads.txt "128 MiB in memory" explain
}

#!/usr/bin/env bats
# `faultlab report` on large results. They are one real round of zip-open, repeated with noise.
# shellcheck disable=SC2016
load ../e2e/helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    FAULTLAB_STATE_DIR=$PWD/state "$STAGE/faultlab" run zip-open --trials 1 --set max_trials=1 -o real \
        >/dev/null 2>&1 || jq -e '.verdict == "inconclusive"' real/result.json
}

# Usage: grow FOLDER POINTS ROUNDS. Each round is three trials, and one has a lock's holder.
grow() {
    cp -r "$BATS_FILE_TMPDIR/real" "$1"
    jq --tab --argjson points "$2" --argjson rounds "$3" '
        def noisy($round): .round = $round |
            .metrics |= map_values(if type == "number" then . * (1 + ($round * 7919 % 1009) / 2000) else . end);
        .scenarios[0] |= (.rounds = $rounds | .arms[].trials |= [range($rounds) as $round | .[0] | noisy($round)]) |
        if $points == 1 then . else
            .scenarios |= [range($points) as $point | .[0] | .point = {"params.jars": "\($point)"}] |
            .sweeps = [{values: {"params.jars": [range($points) | tostring]}, first_entry: 0,
                entry_count: $points, cliffs: []}]
        end' "$BATS_FILE_TMPDIR/real/result.json" >"$1/result.json"
}

# The two take turns, so that a host that drifts slows both alike.
time_both() {
    local folder started
    for _ in {1..9}; do
        for folder in small large; do
            started=$EPOCHREALTIME
            /usr/bin/time -o peak -f %M "$STAGE/faultlab" report "$folder" >stdout
            echo "[$started, $EPOCHREALTIME, $(cat peak)]" >>"$folder.runs"
        done
    done
}

# Writes FOLDER.json, with the mean seconds and the most memory of its runs. A long run takes in
# every slow spell of the host, which the median of short runs would leave out.
summarize() {
    jq -s --argjson page "$(stat -c %s "$1/report.html")" --argjson rows "$(wc -l <"$1/trials.csv")" \
        '{trials: ($rows - 1), seconds: (map(.[1] - .[0]) | add / length), memory: (map(.[2]) | max / 1024),
        page: ($page / 1048576)}' "$1.runs" >"$1.json"
    jq -r 'map_values(. * 100 | round / 100) |
        "# \(.trials) trials: \(.seconds) s, \(.memory) MiB of memory, a page of \(.page) MiB"' "$1.json" >&3
}

# Usage: renders_in_proportion POINTS ROUNDS POINTS ROUNDS, for 1,000 trials and for ten times as many.
renders_in_proportion() {
    grow small "$1" "$2"
    grow large "$3" "$4"
    time_both
    summarize small
    summarize large
    json_is large.json '.trials >= 10000, .seconds < 2, .memory < 200, .page < 5' 'true, true, true, true'
    jq -s '{time: (.[1].seconds / .[0].seconds), memory: (.[1].memory / .[0].memory),
        page: (.[1].page / .[0].page)}' small.json large.json >growth.json
    jq -r 'map_values(. * 10 | round / 10) |
        "# Ten times the trials: \(.time) times the time, \(.memory) the memory, \(.page) the page"' growth.json >&3
    json_is growth.json 'all(. <= 12)' true
}

@test "10,000 trials of one scenario" {
    renders_in_proportion 1 334 1 3340
}

@test "10,000 trials as a sweep of 670 points" {
    renders_in_proportion 67 5 670 5
}

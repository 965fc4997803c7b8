# shellcheck shell=bash
# Runs commands that print TAP, and counts their results.

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# A command that dies, or stops short of its plans, is a failure too.
# Usage: count NAME LOG STATUS
count() {
    local planned ok not_ok skips
    planned=$(awk -F '[.][.]' '/^1[.][.][0-9]+$/ { sum += $2 } END { print sum }' "$2")
    ok=$(grep -c '^ok ' "$2")
    not_ok=$(grep -c '^not ok ' "$2")
    skips=$(grep -ci '^ok .* # skip' "$2")
    if [ "$not_ok" -eq 0 ] && { [ "$3" -ne 0 ] || [ "$planned" != "$ok" ]; }; then
        echo "not ok: $1 exited with status $3 after $ok of ${planned:-its} tests"
        not_ok=1
    fi
    echo "$((ok - skips)) $not_ok $skips $(grep -c '^ok .* # skip no samples$' "$2")" >>"$logs/counts"
}

# Usage: suite NAME COMMAND...
suite() {
    local log=$logs/$BASHPID
    echo "== $1"
    "${@:2}" 2>&1 | tee "$log"
    count "$1" "$log" "${PIPESTATUS[0]}"
}

# Likewise, but it prints all at once, at its end.
suite_in_lane() {
    local log=$logs/$BASHPID status
    "${@:2}" >"$log" 2>&1
    status=$?
    {
        flock 9
        echo "== $1 ($SECONDS s)"
        cat "$log"
        count "$1" "$log" "$status"
    } 9>"$logs/printing"
}

# Takes what `suite` does, for run_queue. A function among it must be exported.
queue() {
    printf '%s\0' "suite_in_lane ${*@Q}" >>"$logs/queue"
}

# Starts the queued suites in order, this many at a time.
run_queue() {
    export -f count suite_in_lane
    export logs
    xargs -0 -n 1 -P "$1" -a "$logs/queue" bash -c || suite "the queue" false
}

# Counts a whole suite as one skipped test.
skip_suite() {
    suite "$1" printf '1..1\nok 1 %s # skip %s\n' "$1" "$2"
}

has_failures() {
    awk '$2 { found = 1 } END { exit !found }' "$logs/counts"
}

# Prints "N passed, N failed, N skipped", and succeeds if none failed.
conclude() {
    local passed failed skipped without_samples
    read -r passed failed skipped without_samples < <(
        awk '{ for (i = 1; i <= 4; i++) sum[i] += $i } END { print sum[1], sum[2], sum[3], sum[4] }' "$logs/counts")
    # The samples are not ours to commit, so a checkout may well lack them.
    if [ -n "${CI:-}" ] && [ "$skipped" -gt "$without_samples" ]; then
        echo "Under CI, a skip is a failure."
        failed=$((failed + skipped - without_samples)) skipped=$without_samples
    fi
    echo "$passed passed, $failed failed, $skipped skipped"
    [ "$failed" -eq 0 ]
}

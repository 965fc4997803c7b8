#!/usr/bin/env bats
# How soon input past a limit is refused. docs/architecture/testing.md has the figure.
load ../e2e/helpers
load ../e2e/hostile-helpers

@test "input past a limit is refused within a second" {
    refuse_scenarios
    refuse_manifests
    refuse_the_rest
    read -r longest file < <(sort -rn seconds)
    echo "# The slowest of $(wc -l <seconds) refusals, of $file, took $longest s" >&3
    awk -v seconds="$longest" 'BEGIN { exit !(seconds <= 1) }'
}

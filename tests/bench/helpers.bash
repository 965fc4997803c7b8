# shellcheck shell=bash

# Usage: time_block FILE COMMAND...; appends the microseconds that it took.
time_block() {
    (
        trap - DEBUG
        began=${EPOCHREALTIME/./}
        "${@:2}"
        echo $((${EPOCHREALTIME/./} - began)) >>"$1"
    )
}

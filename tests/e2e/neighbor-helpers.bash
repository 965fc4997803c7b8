# shellcheck shell=bash
# Scripts in place of the neighbors' tools.

# Puts a bash script from stdin on PATH under a tool's name. As fio, it can call `status COUNT`.
mock() {
    mkdir -p bin
    {
        echo '#!/bin/bash'
        declare -p FOLDER
        declare -f status
        cat
    } >"bin/$1"
    chmod +x "bin/$1"
    launch_through env "PATH=$FOLDER/bin:$PATH"
}

status() {
    printf '{\n"jobs": [{"error": %d, "mixed": {"total_ios": 64, "lat_ns": {"N": %d}}}]\n}\n' "${2:-0}" "$1"
}

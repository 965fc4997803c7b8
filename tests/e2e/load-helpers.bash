# shellcheck shell=bash
# The fixture server, and scenarios that send it load.

# Sets SERVER and REFUSING to URLs. Any arguments are a command to start the server through.
start_server() {
    local port refusing_port
    rm -f server.out
    "$@" "$STAGE/fixtures/http-server" >server.out 3>&- &
    SERVER_PID=$!
    await test -s server.out
    read -r port refusing_port <server.out
    export SERVER=http://127.0.0.1:$port REFUSING=http://127.0.0.1:$refusing_port
}

# Stops the server. Usage: server_saw FILTER EXPECTED, on its requests, its connections, and the
# seconds from the first request to the last. They stay in server.json.
server_saw() {
    kill "$SERVER_PID"
    wait "$SERVER_PID"
    tail -n 1 server.out >server.json
    json_is server.json "$@"
}

# Usage: start_load URL PARAMS [EXPECTATIONS], the last two in jq. The result goes to out/.
# A busy host must not decide a test of something else, so the real max_lag is asked for with null.
start_load() {
    scenario load '{plugin: "load",
        params: ({url: "'"$1"'", max_lag: "1m"} + '"$2"' | del(.[] | nulls)),
        expect: (['"${3:-}"'] | map({arm: "baseline"} + .))}'
    rm -rf out
    start_faultlab run -o out load.json --plugin-dir "$STAGE/fixtures"
}

# Usage: run_load EXIT_CODE URL PARAMS [EXPECTATIONS]
run_load() {
    start_load "${@:2}"
    expect_exit "$1"
}

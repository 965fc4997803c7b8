#!/usr/bin/env bats
# The commands of docs/shell/README.md, as they stand there.
# shellcheck disable=SC2016,SC2034
# bats file_tags=root-only,plain-only
load helpers

# Only the run is cut down, to one short trial an arm. That is too few to decide a ratio.
# Tomcat copies the photo here, as an eviction can miss pages that sendfile has lent to a socket.
@test "the guide goes from a manifest and Tomcat to a report on both questions" {
    mkdir build
    ln -s "$STAGE/faultlab" build
    cp -r "$CHECKOUT/examples" .
    sed -i 's/<Connector /&useSendfile="false" /' examples/tomcat/conf/server.xml
    {
        echo 'sudo() { "$@" --trials 1 --set max_trials=1 --set arms.baseline.params.warmup=500ms' \
            '--set arms.disk-neighbor.params.evict_interval=250ms' \
            '--set arms.baseline.params.load.duration=1s --set params.load.max_lag=1m; }'
        code_in_doc shell/README sh
    } >commands
    TMPDIR=$FOLDER bash -eu commands >stdout 2>stderr 3>&- &
    PID=$!
    expect_exit 3
    ln -s tmp.*/results out
    result_is 'entry.arms | map_values(.trials[0].metrics | [.requests, .errors, .max_heap > 300e6])' \
        '{baseline: [100, 0, true], "half-cpu": [100, 0, true], "disk-neighbor": [100, 0, true]}'
    result_is 'each("half-cpu"; "throttled_periods")[0] > 0, each("disk-neighbor"; "disk.iops", "files_reread")[0] > 0' \
        'true, true, true'
    says stdout 'latency_p50 in half-cpu' 'latency_p99 in disk-neighbor' threads.http-nio-exec
    says stderr DB_PASSWORD
}

#!/usr/bin/env bats
# `faultlab explain` on GC logs. hotspot-gc.bats gives it those of real JVMs.
load helpers

# Usage: sample_is FILE COLLECTOR KINDS TOTAL_MS MAX_MS
sample_is() {
    cp "$SAMPLES/$1" gc.log
    faultlab 0 explain --json gc.log
    json_is stdout '.jvms, (.gc_logs[] | .collector, (.kinds | map({(.kind): .pauses}) | add),
        ((.pause_total, .pause_max, .worst[0].pause) * 1e6 | round / 1000), .torn_records,
        all(.worst[]; has("user", "system", "real")))' "[], \"$2\", $3, $4, $5, $5, 0, true"
    faultlab 0 explain gc.log
    says stdout "Collector: $2" "worst pause user system real"
    fits_the_terminal
}

write_log() {
    cat <<'LOG'
[0.009s][info][gc] Using Parallel
[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 16M->4M(61M) 5.000ms
[1.000s][info][gc,cpu] GC(0) User=0.01s Sys=0.00s Real=0.01s
[2.000s][info][gc] GC(1) Pause Full (Ergonomics) 60M->9M(61M) 900.000ms
[2.000s][info][gc,cpu] GC(1) User=0.10s Sys=0.02s Real=0.90s
LOG
}

@test "the samples give their known answers" {
    need_samples gc-logs
    sample_is jdk8-parallel.log Parallel '{young: 221, full: 1}' 537.46 271.501
    sample_is jdk8-g1.log G1 '{young: 129, remark: 1, cleanup: 1}' 601.492 7.726
    sample_is unified-g1-crlf.log G1 '{young: 6, remark: 2, cleanup: 2}' 801.121 428.033
    sample_is unified-parallel-head.log Parallel '{young: 119, full: 2}' 155.716 14.092
    sample_is unified-parallel-time-only-head.log Parallel '{young: 55, full: 6}' 1024.712 199.209
}

@test "it shows the worst pauses, and points out one in which the JVM hardly ran" {
    write_log >gc.log
    launch_through setpriv --reuid=65534 --regid=65534 --clear-groups
    faultlab 0 explain gc.log
    says stdout "all 2 905 ms 5 ms 900 ms 900 ms" "line 4 900 ms 100 ms 20 ms 900 ms" \
        "line 4: Pause Full (Ergonomics), 2.000 s after start. For half of it or more"
    [ "$(grep -c 'For half' stdout)" = 1 ]
    faultlab 0 explain --json gc.log
    json_is stdout '.gc_logs[].worst[].starved' 'true, false'
}

@test "a container's log may hold both a GC log and a thread dump" {
    { write_log; printf '%s\n' 'Full thread dump OpenJDK 64-Bit Server VM (17 mixed mode):' \
        '"main" #1 prio=5 tid=0x1 nid=0x1 runnable' 'JNI global refs: 4, weak refs: 0'; } |
        jq -Rc '{log: (. + "\n"), stream: "stdout"}' >docker.json
    faultlab 0 explain --json docker.json
    json_is stdout '.jvms[].dumps[].threads, .gc_logs[].pauses' '1, 2'
}

@test "it says what a log lacks, and warns of what it cannot count" {
    write_log | head -n 1 >idle.log
    write_log | grep -v User= >brief.log
    { write_log; echo '[0.1s][info][gc] Using G1'; echo '0.3: [GC pause (young)'; } >mixed.log
    faultlab 0 explain idle.log brief.log mixed.log
    says stdout "It records no pause." "line 3 900 ms - - -" "For CPU times, log with"
    says stderr "mixed.log, line 6: a JVM with another collector" "mixed.log, line 7: this pause is cut"
}

@test "a brief ZGC log has no pause figures rather than zeros, and its stalls are named" {
    printf '[0.1s][info][gc] %s\n' 'Using The Z Garbage Collector' 'Allocation Stall (main) 60.000ms' \
        'Allocation Stall (http-1) 2.000ms' 'GC(0) Major Collection (Warmup) 8M(12%)->4M(6%) 0.015s' >z.log
    faultlab 0 explain --json z.log
    json_is stdout '.gc_logs[] | has("pauses", "pause_total"), .allocation_stalls' 'false, false, 2'
    faultlab 0 explain z.log
    says stdout "not their pauses; log with" "Allocation stalls: 2, the longest of 60 ms"
}

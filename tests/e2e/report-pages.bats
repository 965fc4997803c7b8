#!/usr/bin/env bats
# report.html of real runs, in headless Chromium. Whether timings meet their bounds is not asked here.
# The page of cpu-shares is checked in cpu-shares.bats, which runs it anyway.
# bats file_tags=plain-only,host-only
# shellcheck disable=SC2016
load helpers
load report-helpers

run_to_a_verdict() {
    start_faultlab run -o out "$@"
    wait "$PID" || true
    result_is '.complete, (.verdict | IN("met", "not_met", "inconclusive"))' 'true, true'
}

@test "zip-open: timelines with the fault window, and the holder's stack" {
    need_jdk 17
    run_to_a_verdict zip-open --jdk "$JDK" --trials 1 --set max_trials=1 --set params.max_lag=1m \
        --set params.request_timeout=1m --set params.background_processor_delay=2
    incident_reads_well zip-open
    says page.txt "threads waiting behind one that is in" "Latency, p99" "Busy threads" \
        "Neighbor IOPS (disk)" "neighbor disk at work" "Waiting for this lock:" "Among them: http-nio" \
        "AbstractArchiveResourceSet.openJarFile" "(contended)" http-nio-exec
    marks_are '.window > 0, .hatched * 3 == .window * 2' 'true, true'
}

@test "gc-contention: the pauses of each arm" {
    run_to_a_verdict gc-contention --set max_trials=5
    incident_reads_well gc-contention
    says page.txt "GC pauses" "no JVM runs here"
    marks_are .events 4
}

@test "appcds: an arm that could not run is named, and skipped" {
    need_jdk 17
    run_to_a_verdict appcds --jdk "$JDK" --trials 1 --set max_trials=1 --set params.jvms=1
    incident_reads_well appcds
    says page.txt "aot was not run" "classes_shared in off is 0; expected 0" "It is too early to say"
    json_is junit.json '.[-1] | .outcome, (.message | contains("AOTCache"))' '"Skipped", true'
}

@test "a sweep is curves with its cliff marked, and with several JDKs a grid too" {
    need_jdk 21
    run_lab 1 serial-gc-flip --trials 1 --jdk "$JDK" --sweep container.memory_limit=1Gi,1791Mi,1792Mi,2Gi,3Gi
    page_is_sound sweep
    machines_accept_the_reports
    says page.txt "A cliff between 1791Mi and 1792Mi of container.memory_limit" \
        "collector in baseline goes from Serial to G1"
    marks_are '.line > 0, .hatched > 0, .cliff > .hatched' 'true, true, true'

    run_lab 0 serial-gc-flip clone3-denied --trials 1 --jdk 17 --jdk "$JDK"
    page_is_sound matrix
    says page.txt "Scenarios by JDK" "a symptom appeared in 4, was absent in 0, and was not decided in 0."
}

@test "a comparison leads with what is worst" {
    need_jdk 21
    faultlab 1 compare --from 11.0.15 --to "$JDK" -o out jvm-ergonomics --gate pids_peak \
        --set max_trials=8 --set arms.fixed=null --set arms.fault=null --set expect=null
    page_is_sound comparison
    machines_accept_the_reports
    says page.txt "What broke A pod with a request of 2 and no limit now sees 36 CPUs, not 2." \
        "pids_peak went from" "no-limit (old)" "no-limit (new)" "new ÷ old"
    sed -n '/^What changed, worst first/,$p' page.txt | grep -oE '^(fails|advice|better) ' | uniq >marks
    [ "$(grep -n fails marks)" = "1:fails " ]
}

@test "the inspection itself finds overflow, overlap, faint text, scripts and requests" {
    mkdir out
    cat >out/report.html <<'HTML'
<!DOCTYPE html><p style="white-space: nowrap; margin-left: 99%">a line that runs off the page</p>
<svg><text y="20">one label</text><text x="9" y="22">another</text></svg>
<p style="color: #ccc">pale</p><img src="missing.png"><script></script>
HTML
    inspect_page broken
    json_is views.json '.[0] | ([.problems[] | split(":")[0]] | unique), (.requests | length)' \
        '["active", "faint", "overflow", "overlap"], 1'
}

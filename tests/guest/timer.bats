#!/usr/bin/env bats
# The shipped service and timer, put in place by the manual's own steps.
load helpers

UNIT=faultlab@checkout
RESULTS=/var/lib/faultlab-results/checkout
TEXTFILES=/var/lib/prometheus/node-exporter

# Schedules a workload that runs while the file `held` exists. Takes lines for the timer's drop-in.
follow_the_manual() {
    script_scenario checkout "{container: {memory_limit: \"64Mi\", workdir: \"$PWD\"}}" <<'SCRIPT'
report cgroup "$(cat /proc/self/cgroup)"
touch running
while [ -e held ]; do sleep 0.2; done
SCRIPT
    cmp -s {"$STAGE",/usr/local/lib/faultlab}/faultlab || sudo "$CHECKOUT/packaging/install" "$STAGE"
    sudo rm -rf "$RESULTS" "$TEXTFILES" /etc/faultlab
    drop_in timer '[Timer]' OnCalendar= "$@"
    drop_in service '[Service]' "StandardOutput=append:$PWD/stdout"
    code_in_doc staging/schedules bash | sudo bash -e
}

drop_in() {
    printf '%s\n' "${@:2}" | sudo install -D -m 644 /dev/stdin "/etc/systemd/system/$UNIT.$1.d/test.conf"
}

without_the_timer() {
    follow_the_manual OnCalendar=2199-01-01
}

set_option() {
    echo "$1" | sudo tee -a /etc/faultlab/checkout.conf
}

start_held_run() {
    rm -f running
    touch held
    sudo systemctl start --no-block "$UNIT"
    await test -e running
}

has_ended() {
    [[ $(systemctl is-active "$UNIT") =~ ^(inactive|failed)$ ]]
}

# Usage: ends_as SYSTEMDS_RESULT OUTCOME
ends_as() {
    await has_ended
    systemctl show --property Result "$UNIT" >result
    says result "Result=$1"
    grep -E '^faultlab_schedule_(outcome.* 1|leftovers.*)$' "$TEXTFILES/faultlab-checkout.prom" >outcome
    says outcome "outcome=\"$2\"} 1" 'leftovers{schedule="faultlab-checkout"} 0'
    await guest_is_clean
}

count_results() {
    find "$RESULTS" -name result.json | wc -l
}

scrape() {
    "$("$CHECKOUT/tests/node-exporter")/node_exporter" --web.listen-address 127.0.0.1:9100 \
        --collector.disable-defaults --collector.textfile 2>exporter.log 3>&- &
    await curl --silent --fail --noproxy '*' --output scraped http://127.0.0.1:9100/metrics
}

# bats test_tags=core
@test "the timer fires a run, node_exporter serves it, a killed one leaves nothing, and old ones go" {
    touch held
    follow_the_manual 'OnCalendar=*:*:*' AccuracySec=1ms
    await test -e running
    sudo systemctl stop "$UNIT.timer"
    rm held
    ends_as success passed
    [ "$(count_results)" -eq 1 ]
    json_is "$RESULTS"/*/result.json "metrics.cgroup | contains(\"/$UNIT.service/faultlab-\")" true
    scrape
    says scraped 'node_textfile_scrape_error 0' 'schedule="faultlab-checkout",verdict="met"} 1' \
        'faultlab_schedule_outcome{outcome="passed",schedule="faultlab-checkout"} 1'
    never_says exporter.log level=error

    start_held_run
    sudo systemctl kill --signal KILL "$UNIT"
    ends_as signal experiment_broke

    rm held
    sudo mkdir "$RESULTS/notes"
    set_option FAULTLAB_KEEP=1
    sudo systemctl start "$UNIT"
    ends_as success passed
    kept=("$RESULTS"/*)
    [ "${#kept[@]}" -eq 2 ]
    [ -d "$RESULTS/notes" ]
}

@test "systemd finds no fault with the units" {
    without_the_timer
    run sudo systemd-analyze verify --man=no "$UNIT".{service,timer}
    [ "$status" -eq 0 ]
    [[ $output != *faultlab* ]]
}

@test "stopping the unit, or its timeout, ends the run in good order, and it is not started again" {
    without_the_timer
    start_held_run
    sudo systemctl stop "$UNIT"
    ends_as exit-code experiment_broke
    json_is "$RESULTS"/*/result.json entry.reason '"SIGTERM ended the run"'

    drop_in service '[Service]' TimeoutStartSec=20s
    sudo systemctl daemon-reload
    start_held_run
    ends_as timeout experiment_broke
    [ "$(count_results)" -eq 2 ]
}

@test "the settings give a deadline and options, and a scenario that is missing is a broken experiment" {
    without_the_timer
    set_option 'FAULTLAB_OPTIONS=--trials 2 --set title=nightly'
    sudo systemctl start "$UNIT"
    json_is "$RESULTS"/*/result.json 'entry | .scenario.title, (.arms.baseline.trials | length)' '"nightly", 2'

    set_option FAULTLAB_DEADLINE=10s
    start_held_run
    ends_as exit-code experiment_broke
    says stdout deadline

    sudo rm /etc/faultlab/checkout.json "$TEXTFILES"/*
    sudo systemctl start --no-block "$UNIT"
    await test -e "$TEXTFILES/faultlab-checkout.prom"
    ends_as exit-code experiment_broke
}

@test "the kill switch ends a scheduled run, and blocks the next" {
    without_the_timer
    start_held_run
    sudo faultlab stop
    await has_ended
    rm running held
    run sudo systemctl start "$UNIT"
    sudo faultlab resume
    ends_as exit-code stopped
    [ ! -e running ]
}

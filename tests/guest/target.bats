#!/usr/bin/env bats
# What takes a host with systemd, and its default state folders. These run as a normal user.
load helpers

# bats test_tags=core
@test "a unit is tightened for the window, and then has its own limit again" {
    sudo systemd-run --quiet --collect --unit=shop -p TasksMax=80 sleep 600
    limit=$ROOT/system.slice/shop.service/pids.max
    scenario unit '{target: {unit: "shop", pids_limit: 50}}' "report limit \$(cat $limit)"
    launch_through sudo
    run_lab 0 unit.json --allow-host
    result_is 'metrics | .limit, .target_exits, has("target_io_pressure")' '50, 0, true'
    [ "$(cat "$limit")" = 80 ]
    sudo systemctl stop shop
    run_lab 4 unit.json --allow-host
    says stdout "the unit shop is not running here"
}

@test "a user's run holds up root's, and root's stop ends it" {
    launch_through env -u FAULTLAB_STATE_DIR
    start_endless_run
    users=$PID
    launch_through sudo
    faultlab 6 run endless.json -o second --no-wait
    (umask 077 && faultlab 0 stop)
    PID=$users expect_exit 6
    launch_through env -u FAULTLAB_STATE_DIR
    faultlab 5 resume
    says stderr "sudo faultlab resume"
    launch_through sudo
    faultlab 0 resume
}

@test "a user's stop reaches what they started with sudo, and says what it does not reach" {
    launch_through sudo
    start_endless_run
    roots=$PID
    launch_through env -u FAULTLAB_STATE_DIR
    faultlab 0 stop
    says stderr "only your own runs"
    PID=$roots expect_exit 6
    faultlab 0 resume
}

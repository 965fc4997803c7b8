#!/usr/bin/env bats
# Unlike the other files here, this runs on the host.
load ../e2e/helpers

setup() { :; }
teardown() { :; }

@test "the manual's commands boot a guest, and run a command in it" {
    CHECKOUT=$BATS_TEST_DIRNAME/../..
    run env -C "$CHECKOUT" bash -ec "$(code_in_doc architecture/testing sh)"
    [ "$status" -eq 0 ]
    [ "$(grep -ci 'cgroup.*v2' <<<"$output")" -ge 2 ]
}

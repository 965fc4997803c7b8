#!/usr/bin/env bats
# Input past a limit is refused within 256 MiB of address space, which a sanitizer cannot run in.
# bats file_tags=host-only,plain-only
load helpers
load hostile-helpers

@test "a scenario that is too large, deep or wide, or that multiplies itself, is refused" {
    refuse_scenarios
}

@test "so is such a manifest" {
    refuse_manifests
}

@test "so is such a result, accept file or thread dump" {
    refuse_the_rest
}

#!/usr/bin/env bats
# Each test starts from a Debian root that has only make and git. tests/install/suite makes it.
# shellcheck disable=SC2016

# These need another kind of host, or a JDK that Debian 12 lacks.
MAY_BE_UNSUPPORTED='["cgroup-v2-blind", "gc-numa-balance", "vthread-pinning"]'

setup() {
    ROOT=$WORK/root
    mkdir "$ROOT"
    tar -C "$ROOT" -xf "$WORK/minimal.tar"
    cp -L /etc/{hosts,resolv.conf} "$ROOT/etc"
    # A package's own server must not start, as the network is the host's.
    printf '%s\n' '#!/bin/sh' 'exit 101' | install -m 755 /dev/stdin "$ROOT/usr/sbin/policy-rc.d"
    run inside 'command -v cc || command -v java || command -v jq'
    [ "$status" -eq 1 ]
}

teardown() {
    rm -rf --one-file-system "$ROOT"
}

inside() {
    "$CHECKOUT/tests/install/enter" "$ROOT" "$1" </dev/null 3>&-
}

# It holds what is committed.
clone() {
    git -c safe.directory="$CHECKOUT" -c safe.directory="$CHECKOUT/.git" clone -q --bare --no-local "$CHECKOUT" "$ROOT/srv/faultlab.git"
    inside 'git clone -q file:///srv/faultlab.git && rm -r /srv/faultlab.git'
}

# Prints a line of the manual's page, for root. Usage: line_of LANGUAGE NUMBER
line_of() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$CHECKOUT/docs/shell/install.md" | sed -n "$(($2 + 1))s/^sudo //p" | grep .
}

# One of them to its verdict, and one round of each, which is enough to need all its files.
runs_the_incidents() {
    inside 'faultlab doctor && faultlab run cpu-shares'
    inside 'apt-get -qq -y --no-install-recommends install postgresql' >/dev/null
    names=$(find "$CHECKOUT/scenarios" -name '*.json' -printf '%f\n' | sed 's/[.]json$//' | xargs)
    run inside "faultlab run $names --trials 1 --set max_trials=1 -o out"
    jq -c '.scenarios[] | [.name, .verdict, .reason]' "$ROOT/root/out/result.json"
    jq -e --arg names "$names" --argjson excused "$MAY_BE_UNSUPPORTED" '($names / " ") - $excused -
        [.scenarios[] | select([.arms[].trials[].status] | unique == ["ok"]).name] == [] and
        all(.scenarios[]; .verdict != "error")' "$ROOT/root/out/result.json"
}

@test "lintian has no error and no warning for the package, whose programs are hardened" {
    lintian --allow-root --fail-on error,warning "$PACKAGE"
    dpkg-deb -x "$PACKAGE" "$ROOT/unpacked"
    for program in "$ROOT"/unpacked/usr/lib/faultlab/{faultlab,plugins/*.so,plugins/*/collector}; do
        readelf -Wdls "$program" >"$ROOT/headers"
        for sign in BIND_NOW GNU_RELRO __stack_chk_fail; do grep -q "$sign" "$ROOT/headers"; done
    done
}

@test "the package brings all that the incidents need, and purging it leaves nothing" {
    install -D -m 644 -t "$ROOT/root/build" "$PACKAGE"
    printf '%s\n' 'APT::Get::Assume-Yes "true";' 'APT::Install-Recommends "false";' >"$ROOT/etc/apt/apt.conf.d/unattended"
    inside "apt-get -qq update && $(line_of sh 1)" >/dev/null
    runs_the_incidents
    inside "$(line_of sh 2)"
    [ -z "$(find "$ROOT"/{etc,usr,var/tmp,var/lib,var/cache} -name '*faultlab*')" ]
}

@test "an install from a clone runs the incidents once the checkout is gone" {
    clone
    inside "cd faultlab && $(line_of bash 1)"
    rm -r "$ROOT/root/faultlab"
    runs_the_incidents
    clone
    inside "cd faultlab && $(line_of bash 2)"
    [ -z "$(find "$ROOT/usr/local" -name '*faultlab*')" ]
}

@test "the README's two commands work" {
    clone
    mapfile -t commands < <(sed -n '/^```sh$/,/^```$/{/^```$/q; /^```/d; p}' "$CHECKOUT/README.md")
    [ "${#commands[@]}" -eq 2 ]
    inside "cd faultlab && ${commands[0]}" >"$ROOT/demo.log"
    grep -qx 'Verdict: met' "$ROOT/demo.log"
    run inside "cd faultlab && ${commands[1]}"
    grep -A 12 '^not ok' <<<"$output" || true
    echo "# ${lines[-1]}" >&3
    [ "$status" -eq 0 ]
}

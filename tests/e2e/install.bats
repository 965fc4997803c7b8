#!/usr/bin/env bats
# `make install` and what it puts in place. `make test-install` covers the package.
# bats file_tags=host-only,plain-only
load helpers

# As `make install` and `make uninstall` call it, but with the build that is under test.
install_with() {
    env "${@:2}" "$CHECKOUT/packaging/install" "$1" >stdout 2>stderr
}

setup_file() {
    PREFIX=$STAGE/prefix "$CHECKOUT/packaging/install" "$STAGE"
}

# Usage: completes "LINE SO FAR" "WORD..."
completes() {
    # shellcheck source=/dev/null
    source "$STAGE/prefix/share/bash-completion/completions/faultlab"
    read -ra COMP_WORDS <<<"$STAGE/prefix/bin/faultlab $1"
    [[ $1 != *' ' ]] || COMP_WORDS+=('')
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) COMPREPLY=()
    _faultlab "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    [ "${COMPREPLY[*]}" = "$2" ] || fail "\"$1\" gives: ${COMPREPLY[*]}"
}

@test "an install goes under PREFIX and DESTDIR, and uninstalling leaves what was there before" {
    mkdir -p "the root/opt/my lab"/{bin,include}
    touch "the root/opt/my lab/bin/other"
    find "the root" | sort >before
    install_with "$STAGE" "DESTDIR=$FOLDER/the root" "PREFIX=/opt/my lab/"
    says "the root/opt/my lab/lib/systemd/system/faultlab@.service" \
        'ExecStart="/opt/my lab/bin/faultlab" run' 'ExecStopPost="/opt/my lab/bin/faultlab" publish'
    never_says "the root" "$FOLDER"
    [ -z "$(find "the root" ! -type l \( -perm /022 -o ! -perm -004 \))" ]

    # A second install also takes away what only the first one had.
    touch "the root/opt/my lab/lib/faultlab/plugins/retired.so"
    echo "/opt/my lab/lib/faultlab/plugins/retired.so" >>"the root/opt/my lab/lib/faultlab/installed.txt"
    install_with "$STAGE" "DESTDIR=$FOLDER/the root" "PREFIX=/opt/my lab"
    [ ! -e "the root/opt/my lab/lib/faultlab/plugins/retired.so" ]
    MAKEFLAGS='' make -C "$CHECKOUT" uninstall "DESTDIR=$FOLDER/the root" "PREFIX=/opt/my lab" >stdout
    find "the root" | sort | diff before -
}

@test "an install that fails halfway can be undone" {
    mkdir -p prefix/lib && touch prefix/lib/systemd
    run install_with "$STAGE" "PREFIX=$FOLDER/prefix"
    [ "$status" = 1 ]
    install_with --undo "PREFIX=$FOLDER/prefix"
    [ "$(find prefix | paste -sd" ")" = "prefix prefix/lib prefix/lib/systemd" ]
}

@test "a prefix that is relative, or holds no install, is named" {
    run install_with "$STAGE" PREFIX=here
    [ "$status" = 2 ]
    says stderr 'PREFIX is "here"; give a full path'
    install_with --undo "PREFIX=$FOLDER"
    says stderr "Nothing is installed under $FOLDER"
}

@test "the installed program finds its own plugins and scenarios, and a plugin builds against it" {
    local prefix=$STAGE/prefix
    cp "$prefix"/share/doc/faultlab/examples/lost-sigterm.* .
    read -ra flags < <(PKG_CONFIG_PATH=$prefix/share/pkgconfig pkg-config --cflags faultlab)
    cc -shared -fPIC "${flags[@]}" -o lost-sigterm.so lost-sigterm.c
    STAGE=$prefix/bin run_lab 0 lost-sigterm.json --plugin-dir . --trials 1
    STAGE=$prefix/bin faultlab 0 run cpu-shares zip-open gc-contention --dry-run
    STAGE=$prefix/bin faultlab 0 schema
    cmp stdout "$prefix/share/faultlab/faultlab.schema.json"
    /usr/bin/python3 -m jsonschema -i "$prefix/lib/faultlab/scenarios/zip-open.json" stdout
}

@test "each command has a man page with its options, and each renders without a warning" {
    export MANPATH=$STAGE/prefix/share/man MANWIDTH=80 LC_ALL=C.UTF-8
    for page in "$MANPATH"/man?/*; do
        man --warnings -l "$page" >"${page##*/}" 2>>stderr
    done
    [ ! -s stderr ]
    "$CHECKOUT/tests/released/names" "$STAGE/faultlab" | sed -n 's/^command \(.*\): /\1 /p' >options
    [ -s options ]
    while read -r command option; do
        grep -qF -- "$option" "faultlab-$command.1" || fail "faultlab-$command lacks $option"
    done <options
    says faultlab.1 "faultlab-compare(1)" "compare Say what changes from one JDK"
    says faultlab-scenario.5 "container.cpu_limit (cpu) The CPU quota." "jars (count; 100)"
}

@test "bash completes commands, options, scenarios and JDKs" {
    touch zip-mine.json
    completes 'me' merge
    completes 'run --dr' --dry-run
    completes 'run --out' --output
    completes 'run --dry-run zip-' 'zip-mine.json zip-open-controls zip-open'
    completes 'run -o zip-' ''
    completes 'init serv' service
    completes 'describe stress' stress-ng
    fake_jdk jdks/future 91.0.1
    FAULTLAB_JDKS=$FOLDER/jdks completes 'compare --from 91' 91.0.1
}

# shellcheck shell=bash
# For scripts that download something for the tests once, and print the folder that holds it.

# Ends the script if it has made this before. Otherwise it goes on in a folder of its own.
start_or_reuse() {
    local cache=${GUEST_CACHE:-$HOME/.cache/faultlab/guest}
    folder=$cache/$(cat "$0" - <<<"$1" | sha256sum | cut -c1-12)
    if [ -d "$folder" ]; then
        echo "$folder"
        exit
    fi
    mkdir -p "$cache"
    work=$(mktemp -d "$cache/partial.XXXXXX")
    trap 'rm -rf "$work"' EXIT
    cd "$work" || exit
    mkdir -p lists/partial finished
    apt_options=(-o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work"
        -o "APT::Sandbox::User=$(id -un)")
}

update_lists() {
    apt-get "${apt_options[@]}" -qq update >&2 || true
}

download() {
    echo "Downloading $1 for the tests, into $folder" >&2
    apt-get "${apt_options[@]}" -qq download "$@" >&2
}

# Keeps finished/. Another run may have finished first, with the same result.
finish() {
    mv -T finished "$folder" || [ -d "$folder" ]
    echo "$folder"
}

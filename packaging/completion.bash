# shellcheck shell=bash
# Bash completion for faultlab. It asks the program itself, so it is never out of date.

# The first words of the listed lines of `faultlab ARGUMENT...`. Usage: _faultlab_list SED_RANGE ARGUMENT...
_faultlab_list() {
    "$program" "${@:2}" 2>/dev/null | sed -nE "$1"'s/^  (-[a-z], )?([-a-z0-9][^ ]*).*/\2/p'
}

# Whatever this does not complete, bash completes as a file's name.
_faultlab() {
    local program=${1/#\~/$HOME} typed=$2 previous=$3 command=${COMP_WORDS[1]} words=
    if [ "$COMP_CWORD" = 1 ] || [ "$command" = help ]; then
        words="$(_faultlab_list '' --help) --help --version"
    elif [[ $typed == -* ]]; then
        words=$(_faultlab_list '' "$command" --help)
    elif [[ $previous == --jdk || $command$previous == compare--from || $previous == --to ]]; then
        words=$("$program" jdks --json 2>/dev/null | sed -n 's/^\s*"version":\s*"\(.*\)",\?$/\1/p')
    elif "$program" "$command" --help 2>/dev/null | grep -qE -- "^  (-., )?$previous(, --[a-z]+)? [A-Z[]"; then
        return 0
    else
        case $command in
        run | compare | validate) words=$(_faultlab_list '/^Scenarios/,/^$/' list) ;;
        describe) words=$(_faultlab_list '' list) ;;
        init) words=$(_faultlab_list '/^Plugins/,/^$/' list) ;;
        esac
        if [[ -n $words && $command != init ]]; then
            compopt -o filenames 2>/dev/null
            mapfile -t COMPREPLY < <(compgen -f -- "$typed")
        fi
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$words" -- "$typed")
}

complete -o default -F _faultlab faultlab

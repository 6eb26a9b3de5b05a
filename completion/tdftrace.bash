# shellcheck shell=bash
# Completion for bash. Commands and flags come from the program's own help.

_tdftrace_flag_values() {
    case $1 in
    --to) echo jsonl csv chrome folded sqlite trc tdft perfetto ;;
    --probe | -p) echo mem vmem file dl signal cpu crash wait jvm all ;;
    --color) echo auto always never ;;
    --disable) "$2" check --list-rules | cut -d ' ' -f 1 ;;
    esac
}

_tdftrace() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]} choices
    choices=$(_tdftrace_flag_values "$previous" "$program")
    if [[ $COMP_CWORD == 1 ]]; then
        choices="$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p') --help --version"
    elif [[ $current == -* ]]; then
        choices=$("$program" "$command" --help 2>/dev/null | sed -n 's/^  \(-., \|    \)\(--[a-z-]*\) .*/\2/p')
    elif [[ $COMP_CWORD == 2 && $command == report ]]; then
        choices="verdict summary spans gc memory failures cache jvmti profile jit waits"
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -f -- "$current")
    elif [[ $COMP_CWORD == 2 && $command =~ ^(ctl|snap|follow)$ ]]; then
        choices=$("$program" ps | awk '$2 == "live" { print $1 }')
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$current")
}

complete -o default -F _tdftrace tdftrace

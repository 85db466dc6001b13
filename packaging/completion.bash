# Completion of shoal for bash, and for zsh after `autoload bashcompinit && bashcompinit`.
# The words come from the program's own help. Anything else is completed as a file name.

_shoal() {
    local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} words=
    if [[ $word == -* ]]; then
        local command=${COMP_WORDS[1]}
        ((COMP_CWORD > 1)) || command=--help
        words=$("$program" "$command" --help 2>/dev/null | sed -nE 's/^  (-[a-zA-Z], )?(--[a-z0-9-]+).*/\2/p')
    elif ((COMP_CWORD == 1)); then
        words=$("$program" --help 2>/dev/null | sed -nE 's/^  ([a-z]+)  .*/\1/p')
    fi
    # shellcheck disable=SC2207 # the words hold no spaces, and zsh has no mapfile
    COMPREPLY=($(compgen -W "$words" -- "$word"))
}

complete -o default -F _shoal shoal

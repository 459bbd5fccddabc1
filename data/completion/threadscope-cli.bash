# Completion for threadscope and threadscope-cli. Commands and options are read from --help.
_threadscope() {
  local program=${1/#\~\//$HOME/} word=$2 command=() names
  if [[ $program == *-cli ]] && ((COMP_CWORD == 1)) && [[ $word != -* ]]; then
    names=$("$program" --help 2>/dev/null | sed -nE '/ COMMAND /d; s/^  ([a-z][-a-z]+) .*/\1/p')
  elif [[ $word == -* && " ${COMP_WORDS[*]:1:COMP_CWORD-1} " != *" -- "* ]]; then
    [[ $program == *-cli ]] && ((COMP_CWORD > 1)) && command=("${COMP_WORDS[1]}")
    names="--help $("$program" "${command[@]}" --help 2>/dev/null |
      sed -nE '/ --help/d; s/^  (-., )?(--[-a-z]+).*/\2/p')"
  fi
  mapfile -t COMPREPLY < <(compgen -W "${names-}" -- "$word")
}
complete -o default -F _threadscope threadscope threadscope-cli

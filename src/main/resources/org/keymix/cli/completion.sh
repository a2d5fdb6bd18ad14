# Completion for keymix in bash and zsh. Load it with: . FILE

_keymix_list_options() {
  case $1 in
@OPTIONS@
  esac
}

_keymix_list_choices() {
  case $1 in
@CHOICES@
  esac
}

# Arguments: word index, command, previous word, current word. Prints nothing for a file argument.
_keymix_list_candidates() {
  if [ "$1" -eq 1 ] || [ "$2" = help ]; then
    echo '@COMMANDS@ help --help --version'
  else
    case $4 in
      -*) _keymix_list_options "$2" ;;
      *) _keymix_list_choices "$3" ;;
    esac
  fi
}

if [ -n "${ZSH_VERSION:-}" ]; then
  _keymix() {
    local candidates
    candidates=($(_keymix_list_candidates $((CURRENT - 1)) "${words[2]}" "${words[CURRENT - 1]}" "${words[CURRENT]}"))
    if [ "${#candidates[@]}" -gt 0 ]; then compadd -- "${candidates[@]}"; else _files; fi
  }
  command -v compdef >/dev/null || { autoload -Uz compinit && compinit; }
  compdef _keymix keymix
else
  _keymix() {
    COMPREPLY=($(compgen -W "$(_keymix_list_candidates "$COMP_CWORD" "${COMP_WORDS[1]}" "$3" "$2")" -- "$2"))
  }
  complete -o default -F _keymix keymix
fi

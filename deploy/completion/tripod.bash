# shellcheck shell=bash
# Completion of tripod for bash. The program itself says what may come next.
_tripod() {
  local current=$2 line words
  # Bash has split --option=value at the sign, and puts a candidate in place of the value alone.
  words=("${COMP_WORDS[@]:1:COMP_CWORD}")
  [ "${words[-1]}" != = ] || words+=("")
  COMPREPLY=()
  while IFS= read -r line; do
    case $line in
      :files) compopt -o default 2>/dev/null ;;
      :directories) compopt -o dirnames 2>/dev/null ;;
      "$current"*) COMPREPLY+=("${line%%$'\t'*}") ;;
    esac
  done < <(printf '%s\n' "${words[@]}" | "${1/#\~\//$HOME/}" completion next 2>/dev/null)
}
complete -F _tripod tripod

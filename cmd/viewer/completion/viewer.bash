# Completion of Kernelscope's viewer for bash. The program itself says what fits.
# shellcheck shell=bash
_kernelscope_viewer() {
  local word words=() reply program=${1/#\~\//$HOME/} typed=$2
  # Bash splits --route=copy into three words.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do [[ $word == = ]] || words+=("$word"); done
  mapfile -t reply < <("$program" --complete "${words[@]}" "$typed" 2>/dev/null)
  case ${reply[0]:-} in
    files) mapfile -t COMPREPLY < <(compgen -f -- "$typed") ;;
    folders) mapfile -t COMPREPLY < <(compgen -d -- "$typed") ;;
    programs) mapfile -t COMPREPLY < <(compgen -c -- "$typed") ;;
    *) COMPREPLY=() ;;
  esac
  # Only files are quoted, and marked if they are folders.
  ((${#COMPREPLY[@]} == 0)) || compopt -o filenames 2>/dev/null
  for word in "${reply[@]:1}"; do COMPREPLY+=("${word%%$'\t'*}"); done
}
complete -F _kernelscope_viewer viewer

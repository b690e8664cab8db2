#compdef viewer
# Completion of Kernelscope's viewer for zsh. The program itself says what fits.
_viewer() {
  local -a reply described
  local result=1
  reply=(${(f)"$(${(Q)~words[1]} --complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"})
  described=(${${reply[2,-1]//:/\\:}/$'\t'/:})
  compset -P 1 '--*='
  _describe argument described && result=0
  case $reply[1] in
    files) _files && result=0 ;;
    folders) _files -/ && result=0 ;;
    programs) _command_names -e && result=0 ;;
  esac
  return result
}
# From fpath this file is the function's body; otherwise it has been sourced.
if [[ $funcstack[1] == _viewer ]]; then _viewer "$@"; else compdef _viewer viewer; fi

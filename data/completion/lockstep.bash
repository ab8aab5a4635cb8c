# shellcheck shell=bash
# SPDX-License-Identifier: MIT
# For lockstep and lockstep-cli. Commands, options and their choices are read from --help.

# _lockstep_find SED_SCRIPT [COMMAND]: the words that the script picks out of the help.
_lockstep_find() {
  LC_ALL=C "${COMP_WORDS[0]}" ${2:+"$2"} --help 2>/dev/null | sed -nE "$1" | tr '|,' '  '
}

# With nothing to offer, Bash completes file names.
_lockstep() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command='' choices='' earlier=''

  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  [[ ${COMP_WORDS[0]} != *-cli || $COMP_CWORD == 1 ]] || command=${COMP_WORDS[1]}

  if [[ $word == -* ]]; then
    choices=$(_lockstep_find 's/^  ((-\w, )?--[a-z-]+).*/\1/p' "$command")
  elif [[ $previous =~ ^--[a-z-]+$ ]]; then
    choices=$(_lockstep_find "s/^  $previous=.* \[(.*)\]$/\1/p" "$command")
    earlier=${word%"${word##*,}"}
  elif [[ $previous == "$command" ]]; then
    choices=$(_lockstep_find 's/^NAME is one of: //p' "$command")
  elif ((COMP_CWORD == 1)); then
    choices=$(_lockstep_find 's/^  ([a-z][a-z-]*) [A-Z].*/\1/p')
  fi
  mapfile -t COMPREPLY < <(compgen -P "$earlier" -W "$choices" -- "${word#"$earlier"}")
}

complete -o default -F _lockstep lockstep lockstep-cli

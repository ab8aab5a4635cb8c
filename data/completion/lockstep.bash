# shellcheck shell=bash
# SPDX-License-Identifier: MIT

_lockstep() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices=

  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if [[ $previous == --page ]]; then
    choices='summary timeline communication calls kernels memory graphs config divergence'
  elif [[ $word == -* ]]; then
    choices='--page --example --version -h --help --help-all --help-gapplication'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _lockstep lockstep

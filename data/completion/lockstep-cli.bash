# shellcheck shell=bash
# SPDX-License-Identifier: MIT

_lockstep_cli_options() {
  local query='--step --baseline-step --step-marker --step-kind --warmup
    --noise --step-graph --group-by --expand --group --rank --operator
    --panels --kernel --normalize --metric-threshold
    --rank-map --align --align-on --entry --self-links --measure --range --schema -I --import-path
    --root --ignore --ignore-pattern --exact --tolerance --exclude'

  echo '-h --help'
  case $1 in
    diff) echo "$query -o --output --format --fail-on" ;;
    show | first-diff) echo "$query -o --output --format" ;;
    table) echo "$query -o --output --sort" ;;
    dot-diff) echo '-o --output -d --dot-only' ;;
    config-delta) echo '--complete' ;;
    digest) echo '-o --output --shard --exclude' ;;
  esac
}

# With nothing to offer, Bash completes file names.
_lockstep_cli() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command=${COMP_WORDS[1]} choices='' earlier=''

  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi

  if ((COMP_CWORD == 1)); then
    choices='diff show table first-diff dot-diff config-delta config-apply digest'
    [[ $word != -* ]] || choices='-h --help --version'
  else
    case $command:$previous in
      first-diff:--format) choices='text json' ;;
      *:--format) choices='text json markdown html' ;;
      *:--align) choices='fit step-start raw' ;;
      *:--group-by) choices='name operator shapes class module' ;;
      *:--step-graph) choices='operators kernels' ;;
      *:--normalize) choices='per-kernel per-wave per-cycle per-second' ;;
      *:--measure) choices='bandwidth size time' ;;
      *:--fail-on)
        choices='slower memory graphs step-graph config divergence'
        earlier=${word%"${word##*,}"}
        ;;
      table:table)
        choices='timeline durations operators bandwidth packets matrix slow-ranks advice kernels ledger calls memory
          metrics counters config'
        ;;
    esac
    [[ $word != -* ]] || choices=$(_lockstep_cli_options "$command")
  fi
  mapfile -t COMPREPLY < <(compgen -P "$earlier" -W "$choices" -- "${word#"$earlier"}")
}

complete -o default -F _lockstep_cli lockstep-cli

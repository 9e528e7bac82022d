#!/bin/bash
# usage: look.sh cluster|run   Starts each hang, and writes what each way of looking at it gives to NAME-WAY.json.
# `cluster` runs them as the jobs of one cluster with a dashboard, and `run` each under `raycause run`.
mode=$1
# Each job gets a process group, and takes SIGINT, as at a terminal.
set -m

diagnose() { node "$RAYCAUSE" diagnose --format json "${@:2}" >"$1.json"; }
session() { readlink -f "$RAY_TMPDIR/ray/session_latest"; }

start() {
  if [ "$mode" = cluster ]; then python "$@" >&2 & else node "$RAYCAUSE" run -- python "$@" 2>"${1%.py}.txt" >&2 & fi
  program=$!
}

# Each way starts without the stacks of the one before.
look() {
  until [ -e "$1.ready" ]; do kill -0 $program || exit 1; sleep 0.2; done
  sleep 2
  diagnose "$1-local" --stacks "$(session)"
  cat "$RAYCAUSE_HOME"/data/stacks/*/*.txt >"$1-local.txt"
  rm -r "$RAYCAUSE_HOME/data/stacks"
  if [ "$mode" = cluster ]; then diagnose "$1-dashboard" --stacks http://127.0.0.1:8265; fi
}

# Ctrl+C goes to the whole group.
stop() {
  if [ "$2" = INT ]; then kill -INT -- -$program; else kill -TERM $program; fi
  wait $program
  diagnose "$1-after" "$(session)"
  rm -r "$RAYCAUSE_HOME/data/stacks"
}

if [ "$mode" = cluster ]; then
  ray start --head --node-ip-address=127.0.0.1 --num-cpus=1 --object-store-memory=80000000 --disable-usage-stats >&2
  export RAY_ADDRESS=127.0.0.1:6379
  # On a busy machine, Ray goes on before its dashboard is up.
  until (: </dev/tcp/127.0.0.1/8265) 2>/dev/null; do sleep 1; done
  style=blocking
fi

start deadlock.py
look deadlock
stop deadlock INT

start awaiting.py ${style:-}
look awaiting
stop awaiting TERM

start ranks.py
look slow
rm -rf "$RAYCAUSE_HOME/data/stacks"
touch go
look stuck
stop stuck TERM

#!/bin/bash
# kill-often.sh N COMMAND...: kills a campaign N times, and then lets it end with its findings.
set -uo pipefail
kills=$1
shift
RANDOM=1
longest=400
while [ "$kills" -gt 0 ]; do
  "$@" > /dev/null 2> sitting &
  until grep -qs '^campaign against' sitting; do sleep 0.02; done
  sleep "$(printf '0.%03d' $((RANDOM % longest)))"
  kill -9 $!
  wait $! 2> /dev/null
  # A run that has ended would be followed by a new one.
  if [ $? -ne 137 ] || grep -q '^reached' sitting; then
    echo "the campaign ended with $kills kills to go" >&2
    exit 1
  fi
  rm sitting
  kills=$((kills - 1))
done
"$@" 2>&1 | grep '^resuming run 1 at case'
[ "${PIPESTATUS[*]}" = "1 0" ]

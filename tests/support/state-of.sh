#!/bin/bash
# state-of.sh DIR: a campaign's results, and each finding's id, problem, status and hits.
set -euo pipefail
tilecheck results "$1"
tilecheck findings "$1" 2>&1 | grep -e '^finding' -e problem: -e ' new,'

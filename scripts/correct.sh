#!/usr/bin/env bash
# Sets up what is missing, then runs `fairseq-gec correct`. Without arguments it corrects a sample.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/setup.sh" </dev/null
if [ $# -eq 0 ] && [ ! -p /dev/stdin ] && [ ! -s /dev/stdin ]; then
    set -- "$root/scripts/sample.txt" --format diff
fi
exec "$root/.venv/bin/fairseq-gec" correct "$@"

#!/usr/bin/env bash
# Sets up what is missing, then runs `fairseq-gec correct` with the same arguments.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/setup.sh" </dev/null
exec "$root/.venv/bin/fairseq-gec" correct "$@"

#!/usr/bin/env bash
# Sets up what is missing, then runs `fairseq-gec serve` with the same arguments.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/setup.sh" server </dev/null
exec "$root/.venv/bin/fairseq-gec" serve "$@"

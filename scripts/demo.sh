#!/usr/bin/env bash
# Sets up what is missing, then trains and scores the demo's three tiny models.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/setup.sh" aspell </dev/null
exec "$root/.venv/bin/fairseq-gec" run demo "$@"

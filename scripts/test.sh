#!/usr/bin/env bash
# Sets up what is missing, then runs the tests. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh aspell,baseline,bench,cluster,tune,dev
exec .venv/bin/python -m pytest --numprocesses 2 --dist loadfile "$@"

#!/usr/bin/env bash
# Builds the wheel, installs it with no extra and no compiler, and runs `correct` and `assess`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir source
tar -C "$root" -c fairseq_gec compat conf preprocess README.md LICENSE pyproject.toml | tar -x -C source
(cd "$root" && "${PYTHON:-python$(cat .python-version)}" -m venv "$work/core")
pip="core/bin/pip --quiet --disable-pip-version-check"
$pip wheel --no-deps --wheel-dir wheels ./source
CC=false CXX=false $pip install wheels/*.whl

expect() { grep -qF "$1" <<<"$2" || { echo "Expected $1 in: $2"; exit 1; }; }
gec=core/bin/fairseq-gec
expect "знаю, **що**" "$(echo "Я знаю **що** він прийде." | $gec correct --syntax markdown)"
expect '"verdict": "error"' "$(printf 'text\nМы шли из [школа|школы].\n' | $gec assess)"
expect "needs the train extra" "$($gec run demo 2>&1)"
core/bin/python -c 'import importlib.util as u; assert not (u.find_spec("torch") or u.find_spec("fairseq"))'
size=$(du -sm core | cut -f1)
echo "The core works, in $size MB."
[ "$size" -le 400 ]

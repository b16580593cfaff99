#!/usr/bin/env bash
# Installs the project into .venv on Debian or Ubuntu. Does nothing if that is up to date.
# Usage: scripts/setup.sh [EXTRAS], as in scripts/setup.sh aspell,dev
set -euo pipefail
cd "$(dirname "$0")/.."
exec >&2

extras=${1:-}
torch=torch==${TORCH_VERSION:-2.13.0}
stamp=".venv/installed-$(cat setup.cfg scripts/setup.sh | sha256sum | cut -c1-12)-$extras"
[ -e "$stamp" ] && exit

python=
for candidate in ${PYTHON:-python3 python3.12 python3.11}; do
    if "$candidate" -c 'import sys; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 12)))' 2>/dev/null; then
        python=$candidate
        break
    fi
done
[ -n "$python" ] || { echo "fairseq-gec needs Python 3.11 or 3.12; name one with PYTHON=..."; exit 2; }

packages=(g++)
version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
if [ "$("$python" -c 'import sys; print(sys.base_prefix)')" = /usr ]; then
    packages+=("python$version-venv" "python$version-dev")
fi
if [[ $extras == *aspell* ]]; then
    packages+=(aspell aspell-uk aspell-ru libaspell-dev)
fi
if [[ $extras == *dev* ]]; then
    packages+=(aspell-de)  # a third language, for the tests
fi
missing=()
for package in "${packages[@]}"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi

[ -x .venv/bin/pip ] || "$python" -m venv .venv
.venv/bin/pip install --quiet 'pip>=25.3'
# On Python 3.11 fairseq is compiled. Its build would fetch the newest torch, and fails with CUDA_HOME.
echo "$torch" > .venv/constraints.txt
echo "Installing. On Python 3.11 this compiles fairseq, which takes some minutes."
env -u CUDA_HOME .venv/bin/pip install --constraint .venv/constraints.txt \
    --build-constraint .venv/constraints.txt --editable ".${extras:+[$extras]}"
touch "$stamp"

#!/usr/bin/env bash
# Installs the project into .venv. Does nothing if that is up to date.
# Usage: scripts/setup.sh [EXTRAS], as in scripts/setup.sh aspell,dev
# Without extras it installs the core. Extras that train need Debian or Ubuntu.
set -euo pipefail
cd "$(dirname "$0")/.."
exec >&2

extras=${1:-}
stamp=".venv/installed-$(cat setup.cfg scripts/setup.sh | cksum | cut -d' ' -f1)-"
[ -e "$stamp$extras" ] && exit

trains=0
[[ $extras =~ train|aspell|baseline|bench ]] && trains=1
fits="import sys; v = sys.version_info[:2]; sys.exit(v < (3, 11) or $trains and v > (3, 12))"
python=
for candidate in ${PYTHON:-python3 python3.12 python3.11}; do
    if "$candidate" -c "$fits" 2>/dev/null; then
        python=$candidate
        break
    fi
done
if [ -z "$python" ]; then
    echo "fairseq-gec needs Python 3.11 or later, and 3.11 or 3.12 to train; name one with PYTHON=..."
    exit 2
fi
if [ -x .venv/bin/python ] && ! .venv/bin/python -c "$fits"; then
    echo "The Python in .venv is too new for fairseq: remove .venv, and run this again."
    exit 2
fi

packages=()
version=$("$python" -c 'import sys; print("%d.%d" % sys.version_info[:2])')
"$python" -c 'import ensurepip' 2>/dev/null || packages+=("python$version-venv")
if [ $trains = 1 ]; then
    packages+=(g++)
    [ "$("$python" -c 'import sys; print(sys.base_prefix)')" = /usr ] && packages+=("python$version-dev")
fi
[[ $extras == *aspell* ]] && packages+=(aspell aspell-uk aspell-ru libaspell-dev)
[[ $extras == *dev* ]] && packages+=(aspell-de chromium libreoffice-writer)  # for the tests
missing=()
for package in ${packages[@]+"${packages[@]}"}; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
fi

[ -x .venv/bin/pip ] || "$python" -m venv .venv
if [ $trains = 0 ]; then
    echo "Installing into .venv."
    .venv/bin/pip install --quiet --disable-pip-version-check --editable ".${extras:+[$extras]}"
else
    .venv/bin/pip install --quiet 'pip>=25.3'
    # On Python 3.11 fairseq is compiled. Its build would fetch the newest torch, and fails with CUDA_HOME.
    echo "torch==${TORCH_VERSION:-2.13.0}" > .venv/constraints.txt
    echo "Installing. On Python 3.11 this compiles fairseq, which takes some minutes."
    env -u CUDA_HOME .venv/bin/pip install --constraint .venv/constraints.txt \
        --build-constraint .venv/constraints.txt --editable ".[$extras]"
fi
touch "$stamp" "$stamp$extras"

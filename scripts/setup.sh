#!/usr/bin/env bash
# Installs the project into .venv. Does nothing if that is up to date.
# Usage: scripts/setup.sh [EXTRAS], as in scripts/setup.sh aspell,dev
# Without extras it installs the core. Extras that train need Debian or Ubuntu.
set -euo pipefail
cd "$(dirname "$0")/.."
exec >&2

extras=${1:-}
stamp=".venv/installed-$(cat .python-version pyproject.toml compat/*.p* scripts/setup.sh | cksum | cut -d' ' -f1)-"
[ -e "$stamp$extras" ] && exit

trains=0
[[ $extras =~ train|aspell|baseline|bench ]] && trains=1
# ONNX Runtime has no build for a later Python yet.
version=$(cat .python-version)
fits="import sys; sys.exit('%d.%d' % sys.version_info[:2] != '$version')"
python=
for candidate in ${PYTHON:-python$version python3}; do
    if "$candidate" -c "$fits" 2>/dev/null; then
        python=$candidate
        break
    fi
done
if [ -z "$python" ]; then
    echo "fairseq-gec needs Python $version; name one with PYTHON=..."
    exit 2
fi
if [ -x .venv/bin/python ] && ! .venv/bin/python -c "$fits"; then
    echo ".venv has another Python than $version: remove .venv, and run this again."
    exit 2
fi

packages=()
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
    # fairseq is compiled. Its build would fetch the newest torch, and fails with CUDA_HOME.
    echo "torch==${TORCH_VERSION:-2.15.*}" > .venv/constraints.txt
    echo "Installing. This compiles fairseq, which takes some minutes."
    env -u CUDA_HOME .venv/bin/pip install --constraint .venv/constraints.txt \
        --build-constraint .venv/constraints.txt --editable ".[$extras]"
fi
touch "$stamp" "$stamp$extras"

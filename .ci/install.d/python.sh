#!/usr/bin/env bash
# The Python SDK's generator, which brings the SDK's own dependencies. This Python stays off PATH.
set -euo pipefail
cd "$(dirname "$0")/../../clients/python"
venv="${PLONKD_TOOLS:-$HOME/.cache/plonkd}/python/venv"
cmp -s requirements-dev.txt "$venv/requirements-dev.txt" && exit 0
python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r requirements-dev.txt
cp requirements-dev.txt "$venv/"

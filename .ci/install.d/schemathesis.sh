#!/usr/bin/env bash
# Schemathesis, for test/routes/schemathesis.test.js. Only its own command goes on PATH, not its Python.
set -euo pipefail
home="${PLONKD_TOOLS:-$HOME/.cache/plonkd}/schemathesis"
[ -x "$home/bin/schemathesis" ] && exit 0
python3 -m venv --clear "$home/venv"
"$home/venv/bin/pip" install --quiet --disable-pip-version-check --no-compile 'schemathesis==4.*'
mkdir -p "$home/bin"
ln -sf ../venv/bin/schemathesis "$home/bin/schemathesis"

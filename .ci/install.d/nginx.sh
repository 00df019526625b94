#!/usr/bin/env bash
# nginx, for the tests of uploads through a proxy.
set -euo pipefail

prefix="${PLONKD_TOOLS:-$HOME/.cache/plonkd}/nginx"
if [ ! -x "$prefix/sbin/nginx" ]; then
  micromamba create -y -q -p "$prefix" -c conda-forge nginx
fi

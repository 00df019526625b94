#!/usr/bin/env bash
# Valkey and SeaweedFS for the cluster tests.
set -euo pipefail

prefix="${PLONKD_TOOLS:-$HOME/.cache/plonkd}/services"
if [ ! -x "$prefix/bin/valkey-server" ] || [ ! -x "$prefix/bin/weed" ]; then
  micromamba create -y -q -p "$prefix" -c conda-forge valkey-server seaweedfs
fi

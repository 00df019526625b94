#!/usr/bin/env bash
# Valkey and SeaweedFS for the cluster tests, and Chromium for the test of bull-board.
set -euo pipefail

prefix="${PLONKD_TOOLS:-$HOME/.cache/plonkd}/services"
if [ ! -x "$prefix/bin/valkey-server" ] || [ ! -x "$prefix/bin/weed" ]; then
  micromamba create -y -q -p "$prefix" -c conda-forge valkey-server seaweedfs
fi

if ! command -v chromium >/dev/null; then
  sudo=()
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core
fi

#!/usr/bin/env bash
# nvcc, to compile the CUDA library on a machine with no GPU.
set -euo pipefail
prefix="${PLONKD_TOOLS:-$HOME/.cache/plonkd}/cuda"
[ -x "$prefix/bin/nvcc" ] || micromamba create -y -q -p "$prefix" -c conda-forge cuda-nvcc=13.0 cuda-cudart-static cuda-cccl

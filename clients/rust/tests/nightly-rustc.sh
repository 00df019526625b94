#!/bin/sh
# A RUSTC_WRAPPER that lets these crates use nightly features on a stable compiler.
# In cargo's own environment, the variable would rebuild every macro, and all that uses one.
RUSTC_BOOTSTRAP=fflonk,zksync_bellman,plonkd,oldest exec "$@"

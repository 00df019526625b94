#!/usr/bin/env bash
# `cargo test` with the fflonk feature, on the dependencies that .ci/install.d/rust.sh has built.
# The tests' circuits are tiny, so optimizing the provers would take longer than it saves.
cd "$(dirname "$0")/.."
export CARGO_TARGET_DIR="${PLONKD_TOOLS:-$HOME/.cache/plonkd}/rust-target" RUSTC_WRAPPER="$PWD/tests/nightly-rustc.sh"
exec cargo test --locked --quiet --profile ci --config profile.ci.opt-level=0 --no-default-features --features fflonk "$@"

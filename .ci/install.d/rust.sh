#!/usr/bin/env bash
# Builds the Rust examples and tests that test/clients/rust.test.js runs.
set -euo pipefail
cd "$(dirname "$0")/../../clients/rust"
export CARGO_TARGET_DIR="${PLONKD_TOOLS:-$HOME/.cache/plonkd}/rust-target"
cargo build --locked --quiet --profile ci --no-default-features --example sha256 --example prove --test export

#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")/../../clients/rust"
cargo fmt --all --check
cargo fmt --check --manifest-path tests/oldest/Cargo.toml

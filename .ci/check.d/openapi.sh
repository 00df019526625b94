#!/usr/bin/env bash
# Fails when openapi.yaml is not what the routes generate.
set -euo pipefail
cd "$(dirname "$0")/../.."
fresh=$(mktemp)
trap 'rm -f "$fresh"' EXIT
node dist/routes/spec/write.js "$fresh"
diff -u openapi.yaml "$fresh" || { echo 'openapi.yaml is stale: run `npm run openapi`.' >&2; exit 1; }

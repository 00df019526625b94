#!/usr/bin/env bash
# kustomize, and an API server with its etcd, for the dry run of the manifests in k8s/.
set -euo pipefail
prefix="${PLONKD_TOOLS:-$HOME/.cache/plonkd}/kubernetes"
if [ ! -x "$prefix/bin/kube-apiserver" ] || [ ! -x "$prefix/bin/kustomize" ] || [ ! -x "$prefix/bin/etcd" ]; then
  micromamba create -y -q -p "$prefix" -c conda-forge kustomize=5 kubernetes-server=1.34 etcd
fi

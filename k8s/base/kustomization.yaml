# An API with no GPU, and a fixed number of GPU workers. Both read the Secret `plonkd`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: plonkd
resources:
  - ../common
  - api.yaml
  - worker.yaml

# One container with a GPU and no queue, scaled by its requests. It reads the Secret `plonkd`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: plonkd
resources:
  - ../common
  - service.yaml

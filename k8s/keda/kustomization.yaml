# The fleet, with its workers scaled from zero. KEDA reads the Secret `plonkd-queue`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: plonkd
resources:
  - ../base
  - scaled-object.yaml

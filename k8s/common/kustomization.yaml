# What the fleet (../base, ../keda) and the single container (../knative) share.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - namespace.yaml
  - service-account.yaml
  - srs-volume.yaml

apiVersion: v1
kind: Namespace
metadata:
  name: plonkd
  labels:
    pod-security.kubernetes.io/enforce: restricted

# It needs no Kubernetes permission. Annotate it to reach S3 by workload identity.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: plonkd
automountServiceAccountToken: false

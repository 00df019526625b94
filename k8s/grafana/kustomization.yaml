# The dashboard as a ConfigMap, with the label that Grafana's dashboard sidecar looks for.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: plonkd
configMapGenerator:
  - name: plonkd-dashboard
    files: [plonkd.json]
    options:
      disableNameSuffixHash: true
      labels:
        grafana_dashboard: '1'

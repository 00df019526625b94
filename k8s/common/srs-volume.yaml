# Holds the SRS as setup.key, readable by user 1000. Provers on many nodes mount it, so it needs a
# storage class that can be shared. 2^26 points take 4 GiB.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: plonkd-srs
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 5Gi

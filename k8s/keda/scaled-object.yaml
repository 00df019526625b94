apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: plonkd-queue
spec:
  secretTargetRef:
    - { parameter: address, name: plonkd-queue, key: address }
    - { parameter: username, name: plonkd-queue, key: username }
    - { parameter: password, name: plonkd-queue, key: password }
    - { parameter: tls, name: plonkd-queue, key: tls }
    - { parameter: ca, name: plonkd-queue, key: ca }
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: plonkd-worker
spec:
  scaleTargetRef:
    name: plonkd-worker
  minReplicaCount: 0
  maxReplicaCount: 8
  pollingInterval: 5
  cooldownPeriod: 300
  advanced:
    # Every open job counts. Only a worker wakes a delayed job or recovers a dead worker's active
    # one, so leaving either out could strand it at zero workers.
    scalingModifiers:
      formula: waiting + prioritized + delayed + active
      metricType: AverageValue
      # A worker holds three jobs: it fetches two while it proves one.
      target: '3'
      activationTarget: '0'
  triggers:
    - name: waiting
      type: redis
      metadata:
        listName: '{plonkd}:jobs:wait'
      authenticationRef:
        name: plonkd-queue
    - name: prioritized
      type: redis
      metadata:
        listName: '{plonkd}:jobs:prioritized'
      authenticationRef:
        name: plonkd-queue
    - name: delayed
      type: redis
      metadata:
        listName: '{plonkd}:jobs:delayed'
      authenticationRef:
        name: plonkd-queue
    - name: active
      type: redis
      metadata:
        listName: '{plonkd}:jobs:active'
      authenticationRef:
        name: plonkd-queue

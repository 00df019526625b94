apiVersion: apps/v1
kind: Deployment
metadata:
  name: plonkd-api
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: plonkd
      app.kubernetes.io/component: api
  template:
    metadata:
      labels:
        app.kubernetes.io/name: plonkd
        app.kubernetes.io/component: api
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '8080'
    spec:
      serviceAccountName: plonkd
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 1000
        runAsGroup: 1000
        seccompProfile:
          type: RuntimeDefault
      # A synchronous request waits up to PLONKD_JOB_WAIT, 10 minutes, for its job.
      terminationGracePeriodSeconds: 660
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: plonkd
              app.kubernetes.io/component: api
      containers:
        - name: plonkd
          image: plonkd:cpu
          env:
            - { name: PLONKD_ROLE, value: api }
            - { name: PLONKD_SHUTDOWN_GRACE, value: 630s }
          resources:
            requests: { cpu: '1', memory: 2Gi, ephemeral-storage: 16Gi }
            limits: { memory: 2Gi }
          # Serve on until every proxy has dropped this pod.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          envFrom:
            - secretRef:
                name: plonkd
          ports:
            - name: http
              containerPort: 8080
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - { name: queue-ca, mountPath: /queue, readOnly: true }
            - { name: data, mountPath: /data }
      volumes:
        # For PLONKD_REDIS_CA=/queue/ca.pem.
        - name: queue-ca
          secret: { secretName: plonkd-queue, optional: true, items: [{ key: ca, path: ca.pem }] }
        - name: data
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: plonkd-api
spec:
  selector:
    app.kubernetes.io/name: plonkd
    app.kubernetes.io/component: api
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: plonkd-api
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: plonkd
      app.kubernetes.io/component: api

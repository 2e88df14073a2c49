apiVersion: apps/v1
kind: Deployment
metadata:
  name: newsloom-web
spec:
  replicas: 1
  selector:
    matchLabels: {app: newsloom-web}
  template:
    metadata:
      labels: {app: newsloom-web}
    spec:
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: web
          image: newsloom:0.3.0
          args: [serve]
          envFrom: [{configMapRef: {name: newsloom}}, {secretRef: {name: newsloom}}]
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          ports: [{name: http, containerPort: 8000}]
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5, failureThreshold: 24}
          readinessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 5}
          # Not /healthz: a restart cures no outage of the database.
          livenessProbe: {tcpSocket: {port: http}, periodSeconds: 30}
          resources:
            requests: {cpu: 500m, memory: 1Gi}
            limits: {memory: 6Gi}

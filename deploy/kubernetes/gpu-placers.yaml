# To score on GPUs, raise replicas, and give the other workers --role profile.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: newsloom-placer
spec:
  replicas: 0
  selector:
    matchLabels: {app: newsloom-placer}
  template:
    metadata:
      labels: {app: newsloom-placer}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext: {runAsNonRoot: true, runAsUser: 10001, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: placer
          image: newsloom:0.3.0-cuda
          args: [worker, --role, place, --device, cuda]
          envFrom: [{configMapRef: {name: newsloom}}, {secretRef: {name: newsloom}}]
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          ports: [{name: metrics, containerPort: 9464}]
          startupProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 5, failureThreshold: 24}
          readinessProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 10, timeoutSeconds: 5}
          livenessProbe: {httpGet: {path: /healthz, port: metrics}, periodSeconds: 30, timeoutSeconds: 10}
          volumeMounts: [{name: cache, mountPath: /home/newsloom/.cache}]
          resources:
            requests: {cpu: "1", memory: 2Gi}
            limits: {memory: 6Gi, nvidia.com/gpu: 1}
      # A restarted container then reads a large window's index, instead of building it again.
      volumes: [{name: cache, emptyDir: {}}]

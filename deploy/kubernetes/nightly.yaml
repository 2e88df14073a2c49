apiVersion: batch/v1
kind: CronJob
metadata:
  name: newsloom-recluster
spec:
  schedule: "0 3 * * *"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 3600
  jobTemplate:
    spec:
      backoffLimit: 1
      activeDeadlineSeconds: 21600  # a run that hangs would otherwise forbid all later ones
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext: {runAsNonRoot: true, runAsUser: 10001, seccompProfile: {type: RuntimeDefault}}
          containers:
            - name: recluster
              image: newsloom:0.3.0
              args: [recluster]
              envFrom: [{configMapRef: {name: newsloom}}, {secretRef: {name: newsloom}}]
              securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
              resources:
                requests: {cpu: "1", memory: 2Gi}
                limits: {memory: 8Gi}

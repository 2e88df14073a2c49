apiVersion: v1
kind: Service
metadata:
  name: newsloom
spec:
  selector: {app: newsloom-web}
  ports: [{name: http, port: 80, targetPort: http}]

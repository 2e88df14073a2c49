# Kafka and Postgres are yours to provide. Put the database's URL and a token in a secret first:
#   kubectl create secret generic newsloom --from-literal=NEWSLOOM_DB=postgresql://... --from-literal=NEWSLOOM_TOKEN=...
apiVersion: v1
kind: ConfigMap
metadata:
  name: newsloom
data:
  NEWSLOOM_BROKERS: kafka:9092
  NEWSLOOM_HOST: 0.0.0.0
  NEWSLOOM_METRICS_ADDRESS: 0.0.0.0:9464
  OMP_NUM_THREADS: "2"

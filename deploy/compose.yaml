# One container, on SQLite:
#   NEWSLOOM_TOKEN=... docker compose -f deploy/compose.yaml --profile small up --build
# Kafka, Postgres and workers. The password goes into a URL, so use letters and digits only.
#   POSTGRES_PASSWORD=... NEWSLOOM_TOKEN=... docker compose -f deploy/compose.yaml up --build
name: newsloom

x-newsloom: &newsloom
  image: newsloom:0.3.0
  pull_policy: never  # one service of each profile builds it
  profiles: &full ["", full]  # the empty one is active when no other is named
  environment: &settings
    NEWSLOOM_DB: postgresql://newsloom:${POSTGRES_PASSWORD:-}@postgres/newsloom
    NEWSLOOM_BROKERS: kafka:19092

services:
  postgres:
    image: postgres:15
    shm_size: 1gb  # parallel searches share their work there, and Docker's 64 MB does not hold four of them
    profiles: *full
    restart: unless-stopped
    environment:
      POSTGRES_USER: newsloom
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}  # Postgres does not start without one
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, newsloom]
      interval: 3s
      retries: 20

  kafka:
    image: apache/kafka:4.1.1
    profiles: *full
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]

  migrate:
    <<: *newsloom
    build: &build {context: .., dockerfile: deploy/Dockerfile, target: cpu}
    command: [migrate]
    depends_on:
      postgres: {condition: service_healthy}

  worker:
    <<: *newsloom
    command: [worker]
    restart: unless-stopped
    stop_grace_period: 60s
    deploy: {replicas: 2}
    depends_on:
      kafka: {condition: service_started}
      migrate: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:9464/healthz')"]
      interval: 30s
      start_period: 30s

  # Compose has no scheduler, so this waits for 03:00 UTC each day.
  nightly:
    <<: *newsloom
    entrypoint: [sh, -c]
    command: ["while sleep $$((86400 - ($$(date +%s) - 10800) % 86400)); do newsloom recluster; done"]
    init: true
    restart: unless-stopped
    depends_on:
      migrate: {condition: service_completed_successfully}

  web:
    <<: *newsloom
    command: [serve]
    restart: unless-stopped
    environment:
      <<: *settings
      NEWSLOOM_HOST: 0.0.0.0
      NEWSLOOM_TOKEN: &token ${NEWSLOOM_TOKEN:?choose a token of at least 16 characters}
    ports: ["127.0.0.1:8000:8000"]
    depends_on:
      migrate: {condition: service_completed_successfully}
    healthcheck: &answers
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 30s

  desk:
    <<: *newsloom
    profiles: [small]
    build: *build
    command: [run]
    restart: unless-stopped
    environment:
      NEWSLOOM_DB: data/newsloom.db
      NEWSLOOM_HOST: 0.0.0.0
      NEWSLOOM_TOKEN: *token
      NEWSLOOM_TIMEZONE: ${NEWSLOOM_TIMEZONE:-UTC}
      NEWSLOOM_BASE_URL: ${NEWSLOOM_BASE_URL:-http://127.0.0.1:8000/}
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["desk:/home/newsloom/data"]
    healthcheck: *answers

volumes:
  desk:
  postgres:
  kafka:

#!/usr/bin/env bash
# A local Postgres and Kafka on loopback, without Docker. Neither asks for a password: for development only.
#
#   stack.sh start|stop|check [postgres|kafka]
#
# check only says whether the programs are there. STACK_DIR, POSTGRES_PORT and KAFKA_PORT change the defaults;
# KAFKA_PROPERTIES holds further lines for the broker's configuration. With PRIMARY_PORT, a new Postgres is a standby.
# POSTGRES_OPTIONS holds further options for Postgres, such as `-c fsync=off`.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/newsloom
jars=$cache/kafka-$(cksum <"$here/kafka-pom.xml" | cut -d' ' -f1)
dir=${STACK_DIR:-${TMPDIR:-/tmp}/newsloom-stack-$(id -u)}
postgres_port=${POSTGRES_PORT:-5544}
kafka_port=${KAFKA_PORT:-9092}

fail() { echo "$1" >&2; exit 1; }

check_postgres() {
  postgres_bin=$(find /usr/lib/postgresql -maxdepth 3 -name initdb 2>/dev/null | sort -V | tail -1 || true)
  postgres_bin=${postgres_bin:-$(command -v initdb)} || fail "Postgres is not installed (Debian: apt install postgresql)"
  postgres_bin=$(dirname "$postgres_bin")
}

# Postgres refuses to run as root.
as_owner() { if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi; }

start_postgres() {
  local data=$dir/postgres
  if [ ! -f "$data/PG_VERSION" ]; then
    mkdir -p "$data"
    [ "$(id -u)" != 0 ] || chown nobody "$data"
    if [ -n "${PRIMARY_PORT:-}" ]; then
      chmod 700 "$data"
      as_owner "$postgres_bin/pg_basebackup" -D "$data" -U newsloom -h 127.0.0.1 -p "$PRIMARY_PORT" -R -c fast --no-sync
    else
      as_owner "$postgres_bin/initdb" -D "$data" -U newsloom -A trust -E UTF8 --no-locale --no-sync >/dev/null
    fi
  fi
  as_owner "$postgres_bin/pg_ctl" -D "$data" status >/dev/null ||
    as_owner "$postgres_bin/pg_ctl" -D "$data" -l "$data/server.log" -w start \
      -o "-p $postgres_port -c listen_addresses=127.0.0.1 -c unix_socket_directories='' -c shared_buffers=512MB" \
      -o "${POSTGRES_OPTIONS:-}" >/dev/null
  echo "export NEWSLOOM_DB=postgresql://newsloom@127.0.0.1:$postgres_port/postgres"
}

stop_postgres() {
  # On a busy disk, the last checkpoint can outlast pg_ctl's usual minute.
  [ ! -f "$dir/postgres/postmaster.pid" ] ||
    as_owner "$postgres_bin/pg_ctl" -D "$dir/postgres" -m fast -w -t 600 stop >/dev/null
}

check_kafka() {
  command -v java >/dev/null || fail "Kafka needs Java 17 (Debian: apt install default-jre-headless)"
  [ -d "$jars" ] || command -v mvn >/dev/null || fail "Kafka is fetched with Maven (Debian: apt install maven)"
}

kafka_runs() { [ -f "$dir/kafka/pid" ] && ps -ww -o args= -p "$(cat "$dir/kafka/pid")" | grep -qF "$dir/kafka/"; }

start_kafka() {
  local home=$dir/kafka controller=${KAFKA_CONTROLLER_PORT:-$((kafka_port + 1))}
  if [ ! -d "$jars" ]; then
    echo "fetching Apache Kafka with Maven" >&2
    mvn -q -B -f "$here/kafka-pom.xml" dependency:copy-dependencies -DoutputDirectory="$jars.partial" >&2
    mv "$jars.partial" "$jars"
  fi
  if ! kafka_runs; then
    mkdir -p "$home"
    cat >"$home/server.properties" <<END
process.roles=broker,controller
node.id=1
controller.quorum.voters=1@127.0.0.1:$controller
controller.listener.names=CONTROLLER
listeners=PLAINTEXT://127.0.0.1:$kafka_port,CONTROLLER://127.0.0.1:$controller
advertised.listeners=PLAINTEXT://127.0.0.1:$kafka_port
log.dirs=$home/data
auto.create.topics.enable=false
offsets.topic.replication.factor=1
offsets.topic.num.partitions=2
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
group.initial.rebalance.delay.ms=0
group.min.session.timeout.ms=1000
${KAFKA_PROPERTIES:-}
END
    local java=(java -Xmx768m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -cp "$jars/*")
    "${java[@]}" kafka.tools.StorageTool format -g -t bmV3c2xvb20tbG9jYWwtMQ -c "$home/server.properties" >"$home/server.log" 2>&1
    nohup "${java[@]}" kafka.Kafka "$home/server.properties" >>"$home/server.log" 2>&1 </dev/null &
    echo $! >"$home/pid"
    for _ in $(seq 300); do
      (exec 3<>"/dev/tcp/127.0.0.1/$kafka_port") 2>/dev/null && break
      kill -0 $! 2>/dev/null || fail "Kafka did not start; see $home/server.log"
      sleep 0.2
    done
  fi
  echo "export NEWSLOOM_BROKERS=127.0.0.1:$kafka_port"
}

stop_kafka() {
  ! kafka_runs || kill "$(cat "$dir/kafka/pid")"
  while kafka_runs; do sleep 0.2; done
}

action=${1:-}
case $action in start | stop | check) ;; *) fail "usage: stack.sh start|stop|check [postgres|kafka]" ;; esac
if [ "$action" = start ]; then
  mkdir -p "$dir"
  [ -O "$dir" ] || fail "$dir belongs to another user; set STACK_DIR"
  chmod 711 "$dir"
fi
for server in ${2:-postgres kafka}; do
  "check_$server"
  [ "$action" = check ] || "${action}_$server"
done

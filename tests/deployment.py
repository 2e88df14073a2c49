"""Real worker processes on a real broker and database, under topics of their own."""

import json
import os
import urllib.error
import urllib.request
import uuid
from contextlib import closing, suppress

from kafka import KafkaAdminClient, KafkaConsumer, TopicPartition

from benchmarks.servers import free_port
from newsloom import Newsloom, NewsloomError
from streams.kafka.brokers import Brokers, Outgoing
from streams.settings import Settings
from tests.forked import Forked
from tests.invariants import check
from tests.support import wait_for


class RunningWorker(Forked):
    def __init__(self, arguments, environment, log, fault):
        self.port = free_port()
        super().__init__(arguments, environment | {"NEWSLOOM_METRICS_ADDRESS": f"127.0.0.1:{self.port}"}, log, fault)

    def get(self, path):
        try:
            with urllib.request.urlopen(f"http://127.0.0.1:{self.port}{path}", timeout=10) as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def metric(self, name):
        lines = self.get("/metrics")[1].splitlines()
        return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(f"newsloom_{name}"))


class Deployment:
    def __init__(self, address, db, folder):
        self.db, self._folder, self.workers = db, folder, []
        self.settings = {"db": db, "brokers": address, "topic_prefix": f"t{uuid.uuid4().hex[:8]}", "partitions": 4}
        self.settings |= {"session_seconds": 6, "batch_size": 20}
        self.loom = Newsloom(**self.settings)
        self.brokers = Brokers(Settings.load(**self.settings))
        self.topics = self.brokers.topics

    def close(self):
        for worker in self.workers:
            worker.kill()
            worker.wait()
            print(worker.log.read_text()[-6000:])
        self.brokers.close()
        self.loom.close()

    def environment(self, **settings):
        given = self.settings | settings
        return os.environ | {f"NEWSLOOM_{name.upper()}": str(value) for name, value in given.items()}

    def start(self, *arguments, fault=None, **settings):
        log = self._folder / f"worker{len(self.workers)}.log"
        self.workers.append(RunningWorker(["worker", *arguments], self.environment(**settings), log, fault))
        return self.workers[-1]

    def admin(self):
        return closing(KafkaAdminClient(bootstrap_servers=self.settings["brokers"]))

    def members(self):
        return {name for owners in self.brokers.owners().values() for name in owners.values()}

    def send(self, *values, topic=None, **options):
        self.brokers.create_topics()
        self.brokers.send(Outgoing(topic or self.topics.articles, value, **options) for value in values)

    def read(self, topic):
        with closing(KafkaConsumer(bootstrap_servers=self.settings["brokers"])) as consumer:
            partition, found = TopicPartition(topic, 0), []
            consumer.assign([partition])
            consumer.seek(partition, 0)
            end = consumer.end_offsets([partition])[partition]
            while len(found) < end:
                found += consumer.poll(1000).get(partition, [])
        return [json.loads(record.value) for record in found]

    def stored(self):
        with suppress(NewsloomError):
            return self.loom.status().articles
        return 0

    def drained(self):
        with suppress(NewsloomError):
            return not any(self.loom.lag().values())
        return False

    def settle(self, records, dead_letters=0):
        """Every record is stored exactly once, and the change log has no gap, in the database or in its topic."""
        wait_for(lambda: self.stored() >= len(records) and self.drained())
        assert sorted(row.id for row in check(self.db)) == sorted(record["id"] for record in records)
        last = self.loom.status().last_change
        wait_for(lambda: last in [change["seq"] for change in self.read(self.topics.changes)], 30)
        firsts = list(dict.fromkeys(change["seq"] for change in self.read(self.topics.changes)))
        assert firsts == list(range(1, last + 1))
        assert len({letter["origin"] for letter in self.read(self.topics.dead_letters)}) == dead_letters
        assert self.loom.status().refused == dead_letters

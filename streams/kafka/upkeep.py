"""What a worker does beside its stages: it publishes the change log, evicts stalled owners and measures lag."""

import logging
import time
from collections.abc import Collection

from storage.backends import fencing
from storage.database import Database
from storage.reading.changes import changes_after, published_up_to
from storage.writing import log as change_log
from streams.kafka.brokers import Brokers, Outgoing
from streams.kafka.health import Health
from streams.kafka.messages import FORMAT
from streams.kafka.metrics import Metrics
from streams.kafka.placing import lock_names
from streams.serialising import plain, to_json

log = logging.getLogger(__name__)

_CHANGES_AT_ONCE = 2000
_EVICT_AFTER_SECONDS = 3  # a worker that only lost a rebalance ends its transaction by itself before then
_LAG_EVERY_SECONDS = 5


class Upkeep:
    def __init__(
        self,
        name: str,
        reads: Collection[str],
        database: Database | None,
        brokers: Brokers,
        metrics: Metrics,
        health: Health,
    ) -> None:
        """`reads` are the topics of its roles. Only a placing worker gives a database."""
        self._name, self._database, self._brokers = name, database, brokers
        self._reads, self._metrics, self._health = reads, metrics, health
        self._lag_measured = 0.0
        self.leads = False  # this worker publishes the change log, and runs its consumers

    def __call__(self) -> None:
        owners = self._brokers.owners()
        placing = {
            partition for partition, worker in owners[self._brokers.topics.profiles].items() if worker == self._name
        }
        if self._database and self._health.busy_for("place") > _EVICT_AFTER_SECONDS:
            with self._database.reading() as connection:
                if fencing.evict_others(connection, self._name, lock_names(self._brokers, placing)):
                    log.warning("ended a stalled former owner's transaction")
        self.leads = 0 in placing
        if self._database and self.leads:  # one worker does it, so that the order holds
            self._publish_changes(self._database)
        if time.monotonic() > self._lag_measured + _LAG_EVERY_SECONDS:
            self._lag_measured = time.monotonic()
            for topic, waiting in self._brokers.lag_by_partition().items():
                self._metrics.lag.labels(topic).set(sum(waiting.values()))
                # What nobody owns counts too: a worker that keeps falling out of the group owns nothing.
                ours = (count for at, count in waiting.items() if owners[topic].get(at, self._name) == self._name)
                self._health.note_waiting(topic, topic in self._reads and any(ours))

    def _publish_changes(self, database: Database) -> None:
        topic = self._brokers.topics.changes
        with database.reading() as connection:
            changes = changes_after(connection, published_up_to(connection, topic), _CHANGES_AT_ONCE)
        if changes:
            values = (to_json({"format": FORMAT} | plain(change)).encode() for change in changes)
            self._brokers.send(Outgoing(topic, value, partition=0) for value in values)
            with database.writing() as connection:
                change_log.mark_published(connection, topic, changes[-1].seq)
            self._metrics.published.set(changes[-1].seq)

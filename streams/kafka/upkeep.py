"""What a worker does beside its stages: it publishes the change log, evicts stalled owners and measures lag."""

import logging
import time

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
        self, name: str, database: Database | None, brokers: Brokers, metrics: Metrics, health: Health
    ) -> None:
        """Only a placing worker gives a database."""
        self._name, self._database, self._brokers = name, database, brokers
        self._metrics, self._health = metrics, health
        self._lag_measured = 0.0
        self.leads = False  # this worker publishes the change log, and runs its consumers

    def __call__(self) -> None:
        owned = {
            topic: {partition for partition, worker in owners.items() if worker == self._name}
            for topic, owners in self._brokers.owners().items()
        }
        placing = owned.get(self._brokers.topics.profiles, set())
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
                self._health.note_waiting(topic, any(waiting.get(partition) for partition in owned.get(topic, ())))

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

"""What a worker does beside its stages: it publishes the change log, evicts stalled owners and measures lag."""

import logging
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


def measure_lag(name: str, reads: Collection[str], brokers: Brokers, metrics: Metrics, health: Health) -> None:
    """It needs no database, so it stays true in an outage. `reads` are the topics of this worker's roles."""
    owners = brokers.owners()
    for topic, waiting in brokers.lag_by_partition().items():
        metrics.lag.labels(topic).set(sum(waiting.values()))
        # What nobody owns counts too: a worker that keeps falling out of the group owns nothing.
        ours = (count for at, count in waiting.items() if owners[topic].get(at, name) == name)
        health.note_waiting(topic, topic in reads and any(ours))


class Upkeep:
    """A placing worker's chores in the database."""

    def __init__(self, name: str, database: Database, brokers: Brokers, metrics: Metrics, health: Health) -> None:
        self._name, self._database, self._brokers = name, database, brokers
        self._metrics, self._health = metrics, health
        self.leads = False  # this worker publishes the change log, and runs its consumers

    def __call__(self) -> None:
        owners = self._brokers.owners()
        placing = {
            partition for partition, worker in owners[self._brokers.topics.profiles].items() if worker == self._name
        }
        if self._health.busy_for("place") > _EVICT_AFTER_SECONDS:
            with self._database.reading() as connection:
                if fencing.evict_others(connection, self._name, lock_names(self._brokers, placing)):
                    log.warning("ended a stalled former owner's transaction")
        self.leads = 0 in placing
        if self.leads:  # one worker does it, so that the order holds
            self._publish_changes(self._database)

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

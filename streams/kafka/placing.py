"""The place stage: from the profiles topic into the database."""

import logging
from collections.abc import Sequence
from functools import partial

from matcher.errors import NewsloomError
from storage.backends import fencing
from storage.database import Connection, Database
from streams.ingest.commit import commit
from streams.ingest.prepare import prepare
from streams.ingest.triage import Incoming
from streams.kafka.brokers import Brokers
from streams.kafka.dead_letters import refuse
from streams.kafka.messages import Received, read_profiled
from streams.kafka.metrics import Metrics
from streams.models import Models
from streams.sources.refusals import Refusal, UnreadableError
from streams.transaction import Writer

log = logging.getLogger(__name__)


class NotOwnerError(NewsloomError):
    """Kafka does not confirm that this worker owns the batch's partitions."""


def lock_names(brokers: Brokers, partitions: set[int]) -> list[str]:
    return [f"{brokers.group} {brokers.topics.profiles} {partition}" for partition in partitions]


class Placing:
    def __init__(self, name: str, models: Models, database: Database, brokers: Brokers, metrics: Metrics) -> None:
        self._name, self._brokers, self._metrics = name, brokers, metrics
        self._writer = Writer(database, models)

    def __call__(self, batch: Sequence[Received]) -> None:
        items, unreadable = [], []
        for received in batch:
            if received.expired:
                unreadable.append(received.gap())
                continue
            try:
                items.append(read_profiled(received.value))
            except UnreadableError as error:
                unreadable.append(Refusal.of(received.origin, str(error), received.value))
        passed_on = [item for item in items if isinstance(item, Refusal)]  # these are dead letters already
        report = commit(
            self._writer,
            [self._prepared(item) for item in items if isinstance(item, Incoming)],
            [*passed_on, *unreadable],
            collisions="refuse each",  # batches close by the clock, so one may hold a single collision of many
            fence=partial(self._fence, {received.partition for received in batch}),
        )
        refuse(self._brokers, self._metrics, report.refusals[len(passed_on) :], stored=True)
        self._metrics.note_batch(report, self._writer)
        log.info("stored a batch", extra=report.counts())

    def _prepared(self, incoming: Incoming) -> Incoming:
        return incoming if incoming.profile else incoming.completed(prepare(self._writer.models, incoming.article))

    def _fence(self, partitions: set[int], connection: Connection) -> None:
        """The lock comes first: a worker that stalls after the check then holds up the next owner, who evicts it."""
        fencing.hold(connection, self._name, lock_names(self._brokers, partitions))
        owners, topics = self._brokers.owners(), self._brokers.topics
        if any(owners[topics.profiles].get(partition) != self._name for partition in partitions):
            raise NotOwnerError(f"this worker is not now the owner of {topics.profiles} {sorted(partitions)}")

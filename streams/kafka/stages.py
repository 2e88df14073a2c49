"""The two stages: from the articles topic to the profiles topic, and from there into the database."""

import logging
import os
from collections.abc import Sequence
from functools import partial

from matcher.errors import NewsloomError
from matcher.profiled import ProfiledArticle
from storage.backends import fencing
from storage.database import Connection, Database
from storage.status import EXPIRED
from streams.ingest.commit import commit
from streams.ingest.prefetch import Job, Prefetcher
from streams.kafka.brokers import Brokers, Outgoing
from streams.kafka.messages import (
    Received,
    dead_letter,
    read_profiled,
    refusal_note,
    send_refusals,
)
from streams.kafka.monitoring import Metrics
from streams.kafka.profiling import profile_batch
from streams.models import Models
from streams.sources.records import Reading
from streams.sources.refusals import Refusal, UnreadableError
from streams.transaction import Writer

log = logging.getLogger(__name__)

_BACKLOG = 200  # articles in one batch


def _refuse(brokers: Brokers, metrics: Metrics, refusals: Sequence[Refusal], *, stored: bool = False) -> None:
    """Unless the refusals are `stored` in the database already, a placing worker is asked to store them."""
    send_refusals(brokers, refusals, dead_letter, *([] if stored else [refusal_note]))
    for refusal in refusals:
        if refusal.reason == EXPIRED:
            metrics.expired.inc(int(refusal.content))
            log.error("records expired unread", extra={"origin": refusal.origin, "records": int(refusal.content)})
        else:
            metrics.refusals.inc()
            log.warning("refused", extra={"origin": refusal.origin, "reason": refusal.reason})


class Profiling:
    def __init__(self, models: Models, brokers: Brokers, metrics: Metrics, *, alone: bool) -> None:
        """Unless it is the worker's only stage, a backlog starts a second process: threads would take turns."""
        self._may_prefetch = not alone and (os.cpu_count() or 1) > 1
        self._prefetcher: Prefetcher | None = None
        self._models, self._brokers, self._metrics = models, brokers, metrics
        self._reading = Reading.of(models.settings)

    def __call__(self, batch: Sequence[Received]) -> None:
        self.expect(len(batch))
        work, prefetcher = partial(profile_batch, batch, self._reading, self._brokers.topics), self.prefetcher
        with self._metrics.timed("profile"):
            outcomes, notes = (prefetcher.submit(work) if prefetcher else Job(work)).result(self._models)
        for note in notes:
            log.warning("noted", extra={"note": note})
        refusals = [each for each in outcomes if isinstance(each, Refusal)]
        sent = [(source, each) for source, each in zip(batch, outcomes, strict=True) if isinstance(each, Outgoing)]
        reason = f"with its profile, larger than max.message.bytes of {self._brokers.topics.profiles}"
        too_large = [sent[at][0] for at in self._brokers.send_what_fits([message for _, message in sent])]
        refusals += [Refusal.of(source.origin, reason, source.value) for source in too_large]
        _refuse(self._brokers, self._metrics, refusals)

    @property
    def prefetcher(self) -> Prefetcher | None:
        """Only once it is ready for work."""
        return self._prefetcher if self._prefetcher and self._prefetcher.has_loaded else None

    def expect(self, articles: int) -> None:
        if self._may_prefetch and not self._prefetcher and articles >= _BACKLOG:
            self._prefetcher = Prefetcher(self._models.settings)

    def close(self) -> None:
        if self._prefetcher:
            self._prefetcher.close()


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
                items.append(read_profiled(received.value, self._writer.models.prepare))
            except UnreadableError as error:
                unreadable.append(Refusal.of(received.origin, str(error), received.value))
        passed_on = [item for item in items if isinstance(item, Refusal)]  # these are dead letters already
        report = commit(
            self._writer,
            [item for item in items if isinstance(item, ProfiledArticle)],
            [*passed_on, *unreadable],
            collisions="refuse each",  # batches close by the clock, so one may hold a single collision of many
            fence=partial(self._fence, {received.partition for received in batch}),
        )
        _refuse(self._brokers, self._metrics, report.refusals[len(passed_on) :], stored=True)
        self._metrics.note_batch(report, self._writer)
        log.info("stored a batch", extra=report.counts())

    def _fence(self, partitions: set[int], connection: Connection) -> None:
        """The lock comes first: a worker that stalls after the check then holds up the next owner, who evicts it."""
        fencing.hold(connection, self._name, lock_names(self._brokers, partitions))
        owners, topics = self._brokers.owners(), self._brokers.topics
        if any(owners[topics.profiles].get(partition) != self._name for partition in partitions):
            raise NotOwnerError(f"this worker is not now the owner of {topics.profiles} {sorted(partitions)}")

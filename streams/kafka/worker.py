"""A worker: the stages of its roles and its chores, kept running through outages."""

import asyncio
import logging
import socket
import threading
import uuid
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, closing, suppress
from functools import partial

from matcher.errors import NewsloomError
from matcher.lang import CODES
from storage.backends import fencing
from storage.changes import changes_after, mark_published, published_up_to
from storage.database import Database
from storage.errors import DatabaseUnavailableError
from streams.change_log import Follower
from streams.kafka.agents import Agents, Stage
from streams.kafka.brokers import Brokers, Outgoing
from streams.kafka.connecting import BrokersRefuseError, BrokersUnavailableError, classified
from streams.kafka.messages import FORMAT, Received
from streams.kafka.monitoring import Health, Metrics
from streams.kafka.stages import NotOwnerError, Placing, Profiling, lock_names
from streams.models import Models
from streams.retrying import retry
from streams.serialising import plain, to_json
from streams.settings import Settings

log = logging.getLogger(__name__)

_CHANGES_AT_ONCE = 2000
_EVICT_AFTER_SECONDS = 3  # a worker that only lost a rebalance ends its transaction by itself before then
_PASSING = (DatabaseUnavailableError, BrokersUnavailableError, NotOwnerError)
_FIRST_WAIT, _LONGEST_WAIT = 0.2, 5.0
_UPKEEP_SECONDS = 0.5
_CONSUMER_SECONDS = 2
_LAG_SECONDS = 3

Work = Callable[[Sequence[Received]], None]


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
                mark_published(connection, topic, changes[-1].seq)
            self._metrics.published.set(changes[-1].seq)


class Worker:
    def __init__(self, settings: Settings, roles: Collection[str]) -> None:
        self.name = f"newsloom-{socket.gethostname()[:40]}-{uuid.uuid4().hex[:8]}"
        self.metrics = Metrics()
        self.health = Health(settings.stuck_seconds)
        self._settings, self._roles = settings, roles
        self._models = Models(settings)
        self._database = Database(settings.db)
        self._stopping = threading.Event()
        self._resources = ExitStack()
        self._chores: list[threading.Thread] = []
        self._failure: Exception | None = None
        self._profiling: Profiling | None = None

    def stop(self) -> None:
        """The batches in hand are finished first."""
        self._stopping.set()

    def run(self) -> None:
        log.info("starting", extra={"worker": self.name, "roles": ",".join(self._roles)})
        with self._resources, closing(self._database):
            try:
                self._run()
            finally:
                self.stop()
                for thread in self._chores:
                    thread.join(_LONGEST_WAIT)
        if self._failure:
            raise self._failure
        log.info("stopped")

    def _run(self) -> None:
        brokers, places = self._brokers(), "place" in self._roles
        if not self._persist("start", brokers.create_topics):
            return
        topics = {"profile": brokers.topics.articles, "place": brokers.topics.profiles}
        reads = [topics[role] for role in self._roles]
        self._repeat("lag", partial(measure_lag, self.name, reads, brokers, self.metrics, self.health), _LAG_SECONDS)
        if places and not self._persist("start", self._database.prepare):
            return
        stages = [self._stage(role, topics[role]) for role in self._roles]
        self._models.warm_up(CODES, scoring=places)  # before taking partitions, so that nobody waits for it
        if places:
            upkeep = Upkeep(self.name, self._database, self._brokers(), self.metrics, self.health)
            # With models of its own, since a tokeniser may not be shared between threads.
            follower = Follower(self._database, Models(self._settings))
            self._repeat("upkeep", upkeep, _UPKEEP_SECONDS)
            self._repeat("consumers", lambda: self._follow(follower) if upkeep.leads else None, _CONSUMER_SECONDS)
        self._consume(stages)

    def _follow(self, follower: Follower) -> None:
        """A second process counts the names if there is one, since here that would take turns with placing."""
        prefetcher = self._profiling and self._profiling.prefetcher
        follower.step(names_counted=bool(prefetcher and prefetcher.count_names(all_waiting=False)))

    def _brokers(self) -> Brokers:
        return self._resources.enter_context(closing(Brokers(self._settings)))

    def _work(self, role: str) -> Work:
        if role == "place":
            return Placing(self.name, self._models, self._database, self._brokers(), self.metrics)
        brokers = self._brokers()
        profiling = self._profiling = Profiling(self._models, brokers, self.metrics, alone=len(self._roles) == 1)
        with suppress(NewsloomError):  # with a backlog, its second process loads while this one does
            profiling.expect(brokers.lag()[brokers.topics.articles])
        return self._resources.enter_context(closing(profiling))

    def _stage(self, role: str, topic: str) -> Stage:
        work = self._work(role)

        def handle(batch: Sequence[Received], still_ours: Callable[[], bool]) -> bool:
            done = self._persist(role, lambda: work(batch), still_ours)
            if done:
                self.metrics.messages.labels(role).inc(len(batch))
                self.health.note_progress(topic)
            return done

        return Stage(topic, handle)

    def _persist(self, task: str, attempt: Callable[[], None], wanted: Callable[[], bool] = lambda: True) -> bool:
        """Retries through an outage, with backoff. False if the work stopped being wanted before it was done."""

        def attempt_if_wanted() -> bool:
            if is_wanted := wanted():
                attempt()
            return is_wanted

        def note(error: BaseException, seconds: float) -> None:
            self.metrics.retries.labels(task).inc()
            self.health.note_cause(task, str(error))
            log.warning("will retry", extra={"task": task, "reason": str(error), "seconds": seconds})

        with self.health.busy(task), suppress(*_PASSING):  # one is raised only when the worker is stopping
            return retry(
                attempt_if_wanted,
                _PASSING,
                first=_FIRST_WAIT,
                longest=_LONGEST_WAIT,
                stop=self._stopping,
                on_failure=note,
            )
        return False

    def _repeat(self, task: str, chore: Callable[[], None], seconds: float) -> None:
        def repeat() -> None:
            try:
                while not self._stopping.wait(seconds):
                    self._persist(task, chore)
            except Exception as error:
                self._failure = error
                self.stop()

        self._chores.append(threading.Thread(target=repeat, daemon=True))
        self._chores[-1].start()

    def _consume(self, stages: list[Stage]) -> None:
        while not self._stopping.is_set():
            reason = asyncio.run(Agents(self.name, self._settings, stages, self._stopping).run())
            if reason and isinstance(refusal := classified(reason, self._settings.brokers), BrokersRefuseError):
                raise refusal
            if not self._stopping.is_set():
                for stage in stages:
                    self.health.note_cause(stage.topic, f"reading failed with {reason!r}")
                log.warning("will rejoin the group", extra={"reason": repr(reason)})
                self._stopping.wait(_LONGEST_WAIT / 2)

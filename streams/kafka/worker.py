"""A worker: the stages of its roles, kept running through outages."""

import asyncio
import logging
import socket
import threading
import uuid
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial

from matcher.article import Article
from matcher.errors import NewsloomError
from storage.database import Database
from storage.errors import DatabaseUnavailableError
from streams.consumers.follower import Follower
from streams.kafka.agents import Agents, Stage
from streams.kafka.brokers import Brokers
from streams.kafka.errors import BrokersRefuseError, BrokersUnavailableError, classified
from streams.kafka.health import Health
from streams.kafka.messages import Received
from streams.kafka.metrics import Metrics
from streams.kafka.placing import NotOwnerError, Placing
from streams.kafka.profiling import Profiling
from streams.kafka.upkeep import Upkeep, measure_lag
from streams.models import Models
from streams.settings import Settings

log = logging.getLogger(__name__)

Work = Callable[[Sequence[Received]], None]
_PASSING = (DatabaseUnavailableError, BrokersUnavailableError, NotOwnerError)
_FIRST_WAIT, _LONGEST_WAIT = 0.2, 5.0
_UPKEEP_SECONDS = 0.5
_CONSUMER_SECONDS = 2
_LAG_SECONDS = 3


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
        self._warm_up()
        if places:
            upkeep = Upkeep(self.name, self._database, self._brokers(), self.metrics, self.health)
            # With models of its own, since a tokeniser may not be shared between threads.
            follower = Follower(self._database, Models(replace(self._settings, device="cpu")))
            self._repeat("upkeep", upkeep, _UPKEEP_SECONDS)
            self._repeat("consumers", lambda: follower.step() if upkeep.leads else None, _CONSUMER_SECONDS)
        self._consume(stages)

    def _brokers(self) -> Brokers:
        return self._resources.enter_context(closing(Brokers(self._settings)))

    def _warm_up(self) -> None:
        """Load and compile before taking partitions, so that nobody waits for it."""
        for language in ("en", "zh"):
            profile = self._models.profiler(Article("", "warm up", "预热", language))
            if "place" in self._roles:
                document = self._models.vectoriser(language)(profile, None)
                self._models.scorer([(document, document)])

    def _work(self, role: str) -> Work:
        if role == "place":
            return Placing(self.name, self._models, self._database, self._brokers(), self.metrics)
        brokers = self._brokers()
        profiling = Profiling(self._models, brokers, self.metrics, alone=len(self._roles) == 1)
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
        wait = _FIRST_WAIT
        with self.health.busy(task):
            while wanted():
                try:
                    attempt()
                    return True
                except _PASSING as error:
                    self.metrics.retries.labels(task).inc()
                    self.health.note_cause(task, str(error))
                    log.warning("will retry", extra={"task": task, "reason": str(error), "seconds": wait})
                if self._stopping.wait(wait):
                    break
                wait = min(2 * wait, _LONGEST_WAIT)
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

"""A worker: the stages of its roles, kept running through outages."""

import asyncio
import logging
import socket
import threading
import uuid
from collections.abc import Callable, Collection, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace

from matcher.article import Article
from storage.database import Database
from storage.errors import DatabaseUnavailableError
from streams.consumers.follower import Follower
from streams.kafka.brokers import Brokers
from streams.kafka.consuming import Consumer, Stage
from streams.kafka.errors import BrokersRefuseError, BrokersUnavailableError, classified
from streams.kafka.health import Health
from streams.kafka.messages import Received
from streams.kafka.metrics import Metrics
from streams.kafka.placing import NotOwnerError, Placing
from streams.kafka.profiling import Profiling
from streams.kafka.scoring import Scoring
from streams.kafka.upkeep import Upkeep
from streams.models import Models
from streams.settings import Settings

log = logging.getLogger(__name__)

Work = Callable[[Sequence[Received]], None]
_PASSING = (DatabaseUnavailableError, BrokersUnavailableError, NotOwnerError)
_FIRST_WAIT, _LONGEST_WAIT = 0.2, 5.0
_UPKEEP_SECONDS = 0.5
_CONSUMER_SECONDS = 2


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
        self._failure: Exception | None = None

    def stop(self) -> None:
        """The batches in hand are finished first."""
        self._stopping.set()

    def run(self) -> None:
        with self._resources, closing(self._database):
            brokers = self._brokers()
            places = "place" in self._roles
            log.info("starting", extra={"worker": self.name, "roles": ",".join(self._roles)})
            started = self._persist("start", brokers.create_topics) and (
                not places or self._persist("start", self._database.prepare)
            )
            if not started:
                return
            self._warm_up()
            stages = self._stages(brokers)
            reads = [stage.topic for stage in stages]
            upkeep = Upkeep(self.name, reads, self._database if places else None, brokers, self.metrics, self.health)
            chores = [("upkeep", upkeep, _UPKEEP_SECONDS), *([self._following(upkeep)] if places else [])]
            threads = [threading.Thread(target=self._keep_up, args=chore, daemon=True) for chore in chores]
            for thread in threads:
                thread.start()
            try:
                self._consume(stages)
            finally:
                self.stop()
                for thread in threads:
                    thread.join(_LONGEST_WAIT)
            if self._failure:
                raise self._failure
        log.info("stopped")

    def _brokers(self) -> Brokers:
        return self._resources.enter_context(closing(Brokers(self._settings)))

    def _warm_up(self) -> None:
        """Load and compile before taking partitions, so that nobody waits for it."""
        for language in ("en", "zh"):
            profile = self._models.profiler(Article("", "warm up", "预热", language))
            if {"score", "place"} & set(self._roles):
                document = self._models.vectoriser(language)(profile, None)
                self._models.scorer([(document, document)])

    def _stages(self, brokers: Brokers) -> list[Stage]:
        models, database, metrics, topics = self._models, self._database, self.metrics, brokers.topics
        size = self._settings.batch_size
        profiling = Profiling(models, self._brokers(), metrics, alone=len(self._roles) == 1)
        stages: dict[str, tuple[str, int, Work]] = {
            "profile": (topics.articles, size, self._resources.enter_context(closing(profiling))),
            "score": (topics.pairs, 1, Scoring(models, database, self._brokers(), metrics)),
            "place": (topics.profiles, size, Placing(self.name, models, database, self._brokers(), metrics)),
        }
        return [self._stage(role, *stages[role]) for role in self._roles]

    def _stage(self, role: str, topic: str, size: int, work: Work) -> Stage:
        def handle(batch: Sequence[Received], still_ours: Callable[[], bool]) -> bool:
            done = self._persist(role, lambda: work(batch), still_ours)
            if done:
                self.metrics.messages.labels(role).inc(len(batch))
                self.health.note_progress(topic)
            return done

        return Stage(topic, size, handle)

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

    def _following(self, upkeep: Upkeep) -> tuple[str, Callable[[], None], float]:
        """With models of its own, since a tokeniser may not be shared between threads."""
        follower = Follower(self._database, Models(replace(self._settings, device="cpu")))
        return "consumers", lambda: follower.step() if upkeep.leads else None, _CONSUMER_SECONDS

    def _keep_up(self, task: str, chore: Callable[[], None], seconds: float) -> None:
        try:
            while not self._stopping.wait(seconds):
                self._persist(task, chore)
        except Exception as error:
            self._failure = error
            self.stop()

    def _consume(self, stages: list[Stage]) -> None:
        while not self._stopping.is_set():
            reason = asyncio.run(Consumer(self.name, self._settings, stages, self._stopping).run())
            if reason and isinstance(refusal := classified(reason, self._settings.brokers), BrokersRefuseError):
                raise refusal
            if not self._stopping.is_set():
                for stage in stages:
                    self.health.note_cause(stage.topic, f"reading failed with {reason!r}")
                log.warning("will rejoin the group", extra={"reason": repr(reason)})
                self._stopping.wait(_LONGEST_WAIT / 2)

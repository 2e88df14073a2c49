"""A worker's health check, its Prometheus metrics, and its log of one JSON object a line."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector

from streams.reports import IngestReport
from streams.serialising import to_json
from streams.transaction import Writer


class Health:
    def __init__(self, stuck_seconds: float) -> None:
        self._stuck_seconds = stuck_seconds
        self._busy_since: dict[str, float] = {}
        self._waiting_since: dict[str, float] = {}
        self._causes: dict[str, str] = {}

    @contextmanager
    def busy(self, task: str) -> Iterator[None]:
        """Retries included: to a supervisor, an outage that lasts is as bad as a hang."""
        self._busy_since[task] = time.monotonic()
        try:
            yield
        finally:
            self._busy_since.pop(task, None)
            self._causes.pop(task, None)

    def busy_for(self, task: str) -> float:
        now = time.monotonic()
        return now - self._busy_since.get(task, now)

    def note_cause(self, task_or_topic: str, cause: str) -> None:
        self._causes[task_or_topic] = cause

    def note_waiting(self, topic: str, waiting: bool) -> None:
        if waiting:
            self._waiting_since.setdefault(topic, time.monotonic())
        else:
            self._waiting_since.pop(topic, None)

    def note_progress(self, topic: str) -> None:
        self._causes.pop(topic, None)
        self._waiting_since.pop(topic, None)

    def problems(self) -> list[str]:
        now, causes = time.monotonic(), self._causes.copy()
        return [
            f"{name} has {trouble} for {now - since:.0f} s" + (f": {causes[name]}" if name in causes else "")
            for trouble, started in (("not finished", self._busy_since), ("waited unread", self._waiting_since))
            for name, since in started.copy().items()
            if now - since > self._stuck_seconds
        ]


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.articles = self._counter("articles", "Articles taken into the database", "outcome")
        self.messages = self._counter("messages", "Messages handled", "stage")
        self.expired = self._counter("expired_messages", "Messages that retention removed before they were read")
        self.refusals = self._counter("refusals", "Messages sent to the dead-letter topic")
        self.retries = self._counter("retries", "Attempts that met an outage or a rebalance", "stage")
        self.seconds = self._counter("stage_seconds", "Time spent", "stage")
        self.lag = self._gauge("lag_messages", "Messages that the whole group has yet to handle", "topic")
        self.index = self._gauge("index_entries", "Entries in memory", "language", "index")
        self.published = self._gauge("published_change", "The last change that this worker published")

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        self.seconds.labels(stage).inc(time.perf_counter() - started)

    def note_batch(self, report: IngestReport, writer: Writer) -> None:
        for outcome, number in report.counts().items():
            self.articles.labels(outcome).inc(number)
        while writer.stopwatch.seconds:
            stage, seconds = writer.stopwatch.seconds.popitem()
            self.seconds.labels(stage).inc(max(seconds, 0))
        for language, cache in writer.caches.items():
            self.index.labels(language, "articles").set(len(cache.clusterer.retriever.articles))
            self.index.labels(language, "stories").set(len(cache.clusterer.retriever.stories))

    def _counter(self, name: str, description: str, *labels: str) -> Counter:
        return Counter(name, description, labels, namespace="newsloom", registry=self.registry)

    def _gauge(self, name: str, description: str, *labels: str) -> Gauge:
        return Gauge(name, description, labels, namespace="newsloom", registry=self.registry)


_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        for name, value in vars(record).items():
            if name not in _STANDARD and isinstance(value, str | int | float):
                entry[name] = value
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return to_json(entry)


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    logging.getLogger("streams").setLevel(logging.INFO)
    # In an outage these repeat every attempt; the worker reports it once per retry.
    for name in ("kafka", "aiokafka", "faust", "mode", "streams.kafka.transport", "streams.kafka.agents"):
        logging.getLogger(name).setLevel(logging.CRITICAL)

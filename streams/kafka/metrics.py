"""A worker's Prometheus metrics."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector

from streams.report import IngestReport
from streams.transaction import Writer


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

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(name, meaning, labels, namespace="newsloom", registry=self.registry)

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, namespace="newsloom", registry=self.registry)

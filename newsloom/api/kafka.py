"""Sending articles to Kafka, and how far behind its workers are."""

import threading
from collections.abc import Callable, Mapping
from contextlib import closing

from newsloom.api.ingest import Ingest, Sources
from streams.reports import PublishReport


class Kafka(Ingest):
    def publish(
        self,
        *sources: Sources,
        namespace: str | None = None,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        full_text: bool = False,
        watch: bool | threading.Event = False,
        rate: float | None = None,
        replace: bool = False,
        progress: Callable[[PublishReport], None] | None = None,
    ) -> PublishReport:
        """Send what `ingest` takes to Kafka, at most `rate` articles a second, and wait until the brokers have them."""
        from streams.kafka import publishing

        source = self._source(sources, namespace, map, encoding, full_text, watch)
        return publishing.publish(self._settings, source, rate, replace, progress)

    def lag(self, *, timeout: float = 10) -> dict[str, int]:
        """For each Kafka topic that the workers read, how many messages wait. `timeout` is for each request."""
        from streams.kafka.brokers import Brokers

        with closing(Brokers(self._settings, timeout)) as brokers:
            return brokers.lag()

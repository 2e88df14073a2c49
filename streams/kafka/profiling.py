"""The profile stage: from the articles topic to the profiles topic. It needs no database."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace

from matcher.article import Article
from streams.ingest.prefetch import Prefetcher
from streams.ingest.prepare import Prepared, prepare
from streams.kafka.brokers import Brokers
from streams.kafka.dead_letters import refuse
from streams.kafka.envelopes import unwrapped
from streams.kafka.messages import (
    NAMESPACE_HEADER,
    REFUSED_HEADER,
    TIMEZONE_HEADER,
    Received,
    profiled_message,
    read_relayed,
)
from streams.kafka.metrics import Metrics
from streams.models import Models
from streams.settings import SettingError, zone_named
from streams.sources.records import Reading, read_message
from streams.sources.refusals import Refusal, UnreadableError

log = logging.getLogger(__name__)

_BACKLOG = 200  # articles in one batch


class Profiling:
    def __init__(self, models: Models, brokers: Brokers, metrics: Metrics, *, alone: bool) -> None:
        """Unless it is the worker's only stage, a backlog starts a second process: threads would take turns."""
        self._may_prefetch = not alone and (os.cpu_count() or 1) > 1
        self._prefetcher: Prefetcher | None = None
        self._models, self._brokers, self._metrics = models, brokers, metrics
        self._reading = Reading.of(models.settings)

    def __call__(self, batch: Sequence[Received]) -> None:
        sources, articles, refusals = [], [], []
        with self._metrics.timed("profile"):
            for received in batch:
                article = self._read(received)
                if isinstance(article, Refusal):
                    refusals.append(article)
                else:
                    sources.append(received)
                    articles.append(article)
            messages = [
                profiled_message(self._brokers.topics, article, prepared, source.asks_to_replace)
                for article, prepared, source in zip(articles, self._prepared(articles), sources, strict=True)
            ]
        reason = f"with its profile, larger than max.message.bytes of {self._brokers.topics.profiles}"
        too_large = [sources[at] for at in self._brokers.send_what_fits(messages)]
        refusals += [Refusal.of(source.origin, reason, source.value) for source in too_large]
        refuse(self._brokers, self._metrics, refusals)

    def expect(self, articles: int) -> None:
        if self._may_prefetch and not self._prefetcher and articles >= _BACKLOG:
            self._prefetcher = Prefetcher(self._models.settings)

    def close(self) -> None:
        if self._prefetcher:
            self._prefetcher.close()

    def _prepared(self, articles: list[Article]) -> list[Prepared]:
        self.expect(len(articles))
        prefetcher = self._prefetcher
        done = prefetcher.result(prefetcher.submit(articles)) if prefetcher and prefetcher.has_loaded else None
        return done or [prepare(self._models, article) for article in articles]

    def _read(self, received: Received) -> Article | Refusal:
        if received.expired:
            return received.gap()
        reading = self._reading
        namespace, zone = (received.headers.get(name) or b"" for name in (NAMESPACE_HEADER, TIMEZONE_HEADER))
        try:
            if REFUSED_HEADER in received.headers:
                return read_relayed(received.value)
            content = unwrapped(received.value)
            reading = replace(
                reading,
                namespace=namespace.decode(errors="replace") or reading.namespace,
                timezone=zone_named(zone.decode(errors="replace")) if zone else reading.timezone,
            )
        except SettingError as error:
            return Refusal.of(received.origin, f"the header {error}", received.value)
        except UnreadableError as error:
            return Refusal.of(received.origin, str(error), received.value)
        return read_message(content, received.origin, reading, lambda note: log.warning("noted", extra={"note": note}))

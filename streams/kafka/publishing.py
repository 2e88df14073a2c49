"""Sends a source's articles to Kafka."""

import time
from collections.abc import Callable
from contextlib import closing

from matcher.article import Article
from streams.kafka.brokers import Brokers
from streams.kafka.messages import article_message, refusal_messages
from streams.report import PublishReport
from streams.settings import SettingError, Settings
from streams.sources.batching import batches
from streams.sources.refusals import Refusal
from streams.sources.source import Source

_BATCH = 1000
_PACED_BATCHES_A_SECOND = 20


def publish(
    settings: Settings, source: Source, rate: float | None, progress: Callable[[PublishReport], None] | None
) -> PublishReport:
    if rate is not None and not rate > 0:
        raise SettingError(f"rate must be above 0, not {rate}")
    report = PublishReport()
    with closing(Brokers(settings)) as brokers:
        brokers.create_topics()
        started = time.monotonic()
        for batch in batches(source, max(1, int(min(rate / _PACED_BATCHES_A_SECOND, _BATCH))) if rate else _BATCH):
            if rate:
                time.sleep(max(0, started + report.published / rate - time.monotonic()))
            articles = [item for item in batch if isinstance(item, Article)]
            messages = [article_message(brokers.topics, article) for article in articles]
            too_large = brokers.send(messages)
            refusals = [item for item in batch if isinstance(item, Refusal)] + [
                Refusal.of(
                    f"article {articles[at].id}", "larger than the topic's max.message.bytes", messages[at].value
                )
                for at in too_large
            ]
            brokers.send(message for refusal in refusals for message in refusal_messages(brokers.topics, refusal))
            report.published += len(articles) - len(too_large)
            report.refuse(refusals)
            report.follow(source)
            if progress:
                progress(report)
    return report

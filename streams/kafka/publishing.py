"""Sends a source's articles to Kafka."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from typing import TypeVar

from matcher.article import Article
from streams.kafka.brokers import Brokers
from streams.kafka.connecting import BrokersRefuseError, BrokersUnavailableError
from streams.kafka.messages import article_message, dead_letter, refusal_note, relayed_refusal, send_refusals
from streams.reports import PublishReport
from streams.retrying import retry
from streams.settings import SettingError, Settings
from streams.sources.batching import batches
from streams.sources.refusals import Refusal
from streams.sources.source import Source

_BATCH = 1000
_PACED_BATCHES_A_SECOND = 20
_WAIT_SECONDS = 2
_Result = TypeVar("_Result")


def publish(
    settings: Settings,
    source: Source,
    rate: float | None,
    replace: bool,
    progress: Callable[[PublishReport], None] | None,
) -> PublishReport:
    if rate is not None and not rate > 0:
        raise SettingError(f"rate must be above 0, not {rate}")
    report = PublishReport()

    def show() -> None:
        report.follow(source)
        if progress:
            progress(report)

    def note(error: BaseException, _seconds: float) -> None:
        source.notes.append(f"{error}; will try again")
        show()

    def patiently(attempt: Callable[[], _Result]) -> _Result:
        """A watch waits for the brokers, with its batch in hand."""
        if source.stop is None:
            return attempt()
        return retry(
            attempt,
            BrokersUnavailableError,
            first=_WAIT_SECONDS,
            longest=_WAIT_SECONDS,
            stop=source.stop,
            on_failure=note,
        )

    with closing(Brokers(settings)) as brokers:
        patiently(partial(brokers.create_topics, brokers.topics.articles))
        started = time.monotonic()
        for batch in batches(source, max(1, int(min(rate / _PACED_BATCHES_A_SECOND, _BATCH))) if rate else _BATCH):
            if rate:
                time.sleep(max(0, started + report.published / rate - time.monotonic()))
            articles = [item for item in batch if isinstance(item, Article)]
            messages = [article_message(brokers.topics, article, replace) for article in articles]
            too_large = patiently(partial(brokers.send_what_fits, messages))
            refusals = [item for item in batch if isinstance(item, Refusal)] + [
                Refusal.of(
                    f"article {articles[at].id}", "larger than the topic's max.message.bytes", messages[at].value
                )
                for at in too_large
            ]
            if refusals:
                patiently(partial(_send_refusals, brokers, refusals))
            report.published += len(articles) - len(too_large)
            report.refuse(refusals)
            show()
    return report


def _send_refusals(brokers: Brokers, refusals: Sequence[Refusal]) -> None:
    topics = brokers.topics
    try:
        brokers.create_topics(topics.dead_letters, topics.profiles)
        send_refusals(brokers, refusals, dead_letter, refusal_note)
    except BrokersRefuseError:
        send_refusals(brokers, refusals, relayed_refusal)

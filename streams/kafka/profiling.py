"""Turns the messages of the articles topic into those of the profiles topic.

It needs no broker and no database, so that a second process can do all of it.
"""

from collections.abc import Sequence
from dataclasses import replace

from matcher.article import Article
from streams.kafka.brokers import Outgoing, Topics
from streams.kafka.messages import (
    NAMESPACE_HEADER,
    REFUSED_HEADER,
    TIMEZONE_HEADER,
    Received,
    profiled_message,
    read_relayed,
    unwrapped,
)
from streams.models import Models
from streams.settings import SettingError, zone_named
from streams.sources.records import Notify, Reading, read_message
from streams.sources.refusals import Refusal, UnreadableError


def profile_batch(
    batch: Sequence[Received], reading: Reading, topics: Topics, models: Models
) -> tuple[list[Outgoing | Refusal], list[str]]:
    """What becomes of each message, and the notes for the log."""
    notes: list[str] = []
    items = [_read(received, reading, notes.append) for received in batch]
    prepared = iter(models.prepare_all([item for item in items if isinstance(item, Article)]))
    outcomes = [
        item
        if isinstance(item, Refusal)
        else profiled_message(topics, next(prepared)._replace(may_replace=received.asks_to_replace))
        for item, received in zip(items, batch, strict=True)
    ]
    return outcomes, notes


def _read(received: Received, reading: Reading, notify: Notify) -> Article | Refusal:
    if received.expired:
        return received.gap()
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
    return read_message(content, received.origin, reading, notify)

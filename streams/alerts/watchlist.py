"""Saves watches, and shows them without their secrets."""

import json
from collections.abc import Sequence
from typing import Any

from matcher.errors import BadQueryError
from storage import alerts, watches
from storage.backends.sql import AnyRow
from storage.database import Connection, Database
from storage.views import moment
from storage.watches import BRIEFING, Receiver, Watch
from streams.alerts.receivers import Sender, is_webhook, new_secret, shown, signing_key, standard_secret
from streams.alerts.schedule import briefing_due_at, next_briefing_day
from streams.feeds.guard import FetchError
from streams.settings import Settings


def check_receivers(settings: Settings, urls: Sequence[str], secret: str | None, *, guarded: bool) -> None:
    signing_key(secret or "")
    for number, url in enumerate(urls, 1):
        try:
            Sender(url, settings, guarded=guarded).check()
        except FetchError as error:
            raise BadQueryError("address {number} to notify: {error}", number=number, error=error) from None


def add(
    database: Database, columns: dict[str, Any], urls: Sequence[str], secret: str | None, *, guarded: bool
) -> str | None:
    """Returns the secret in its standard form, if a webhook needs it and the caller does not have it so."""
    key = secret or new_secret()
    with database.writing() as connection:
        receivers = watches.add(connection, columns | {"secret": key}, urls, guarded=guarded)
        if (watch := watches.named(connection, columns["name"])).grain == BRIEFING:
            day = next_briefing_day(watch, watch.created_at)
            alerts.enqueue(connection, [(each, day, briefing_due_at(watch, day)) for each in receivers])
    return secret_to_show(urls, secret, key)


def secret_to_show(urls: Sequence[str], given: str | None, used: str) -> str | None:
    standard = standard_secret(used)
    return standard if standard != given and any(map(is_webhook, urls)) else None


def watch_views(connection: Connection, rows: Sequence[AnyRow]) -> list[Watch]:
    ids = [row.id for row in rows]
    receivers, counts = watches.receivers_of(connection, ids), watches.alert_counts(connection, ids)
    return [
        Watch(
            name=row.name,
            query=row.query,
            on=row.grain,
            watches=json.loads(row.watches),
            every=row.every,
            hour=row.hour,
            timezone=row.timezone,
            language=row.language,
            created_at=moment(row.created_at),
            alert_count=counts.get(row.id, 0),
            receivers=[_receiver_view(each) for each in receivers[row.id]],
        )
        for row in rows
    ]


def _receiver_view(row: AnyRow) -> Receiver:
    sent_at, gone_at = moment(row.last_sent_at), moment(row.gone_at)
    return Receiver(shown(row.url), row.waiting, sent_at, row.last_error, gone_at, row.dropped)

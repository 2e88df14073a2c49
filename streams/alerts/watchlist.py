"""Saves watches, and shows them without their secrets."""

import json
from collections.abc import Collection, Sequence
from time import time
from typing import Any

from matcher.errors import BadQueryError
from storage import alerts, watches
from storage.backends.sql import AnyRow
from storage.database import Connection, Database
from storage.views import moment
from storage.watches import BRIEFING, Receiver, Watch
from streams.alerts.receivers import Sender, is_webhook, new_secret, shown, signing_key, standard_secret
from streams.alerts.schedule import briefing_due_at, due_at, next_briefing_day
from streams.feeds.guard import FetchError
from streams.settings import Settings


def check_receivers(
    settings: Settings, urls: Sequence[str], secret: str | None, *, guarded: bool, kept: Collection[str] = ()
) -> None:
    signing_key(secret or "")
    for number, url in enumerate(urls, 1):
        try:
            if url not in kept:
                Sender(url, settings, guarded=guarded).check()
        except FetchError as error:
            raise BadQueryError("address {number} to notify: {error}", number=number, error=error) from None


def add(
    database: Database, columns: dict[str, Any], urls: Sequence[str], secret: str | None, *, guarded: bool
) -> str | None:
    """Returns the secret in its standard form, if a webhook needs it and the caller does not have it so."""
    key = secret or new_secret()
    with database.writing() as connection:
        watches.add(connection, columns | {"secret": key})
        watch = watches.named(connection, columns["name"])
        receivers = watches.add_receivers(connection, watch.id, urls, guarded=guarded)
        if watch.grain == BRIEFING:
            _schedule_briefing(connection, watch, receivers, set())
    return secret_to_show(urls, secret, key)


def edit(
    database: Database, name: str, columns: dict[str, Any], notify: Sequence[str] | None, *, guarded: bool
) -> str | None:
    """`notify` holds addresses, and the ids of receivers to keep. Returns the secret, if it is newly needed."""
    with database.writing() as connection:
        old = watches.locked(connection, name)
        if columns.get("query", old.query) != old.query:  # or a revision of any old article could raise an alert
            columns = columns | {"after_key": watches.start(connection)["after_key"]}
        watch = watches.change(connection, old, columns)
        before = watches.receivers_of(connection, [watch.id])[watch.id]
        kept = [row for row in before if notify is None or row.url in notify or f"{row.id:x}" in notify]
        known = {each for row in kept for each in (row.url, f"{row.id:x}")}
        urls = [each for each in notify or () if each not in known]
        ids, gone = [row.id for row in kept], [row.id for row in before if row not in kept]
        unsent = alerts.waiting(connection, gone)  # these pass to the addresses that take their place
        added = watches.add_receivers(connection, watch.id, urls, guarded=guarded)
        watches.remove_receivers(connection, gone)
        is_moved = (old.every, old.hour, old.timezone) != (watch.every, watch.hour, watch.timezone)
        if watch.grain == BRIEFING:
            _schedule_briefing(connection, watch, added, unsent)
            for each in ids if is_moved else ():
                _schedule_briefing(connection, watch, [each], alerts.waiting(connection, [each]))
        else:
            due = due_at(watch, int(time()))
            alerts.enqueue(connection, [(each, item, due) for each in added for item in unsent])
            alerts.reschedule(connection, ids if is_moved else [], due)
    if "secret" in columns:
        return secret_to_show([*urls, *(row.url for row in kept)], watch.secret, watch.secret)
    return None if any(is_webhook(row.url) for row in before) else secret_to_show(urls, None, watch.secret)


def pause(database: Database, name: str) -> None:
    with database.writing() as connection:
        watch = watches.locked(connection, name)
        watches.change(connection, watch, {"paused_at": watch.paused_at or int(time())})


def resume(database: Database, name: str) -> None:
    with database.writing() as connection:
        if (watch := watches.locked(connection, name)).paused_at is None:
            return
        watches.change(connection, watch, {"paused_at": None, **watches.start(connection)})
        ids = [receiver for _, receiver in alerts.receiver_ids(connection, [watch.id])]
        if watch.grain == BRIEFING:
            alerts.clear(connection, ids)
            _schedule_briefing(connection, watch, ids, set())
        else:
            alerts.reschedule(connection, ids, due_at(watch, int(time())))


def _schedule_briefing(connection: Connection, watch: AnyRow, receivers: list[int], unsent: set[int]) -> None:
    day = min(unsent, default=next_briefing_day(watch, int(time())))
    alerts.enqueue(connection, [(each, day, briefing_due_at(watch, day)) for each in receivers])


def secret_to_show(urls: Sequence[str], given: str | None, used: str) -> str | None:
    standard = standard_secret(used)
    return standard if standard != given and any(map(is_webhook, urls)) else None


def watch_views(connection: Connection, rows: Sequence[AnyRow]) -> list[Watch]:
    ids = [row.id for row in rows]
    receivers, counts = watches.receivers_of(connection, ids), watches.alert_counts(connection, ids)
    return [
        Watch(
            name=row.name,
            query="" if row.grain == BRIEFING else row.query,
            on=row.grain,
            watches=json.loads(row.watches),
            every=row.every,
            hour=row.hour,
            timezone=row.timezone,
            language=row.language,
            created_at=moment(row.created_at),
            alert_count=counts.get(row.id, 0),
            receivers=[_receiver_view(each) for each in receivers[row.id]],
            languages=watches.languages_of(row),
            paused_at=moment(row.paused_at),
        )
        for row in rows
    ]


def _receiver_view(row: AnyRow) -> Receiver:
    sent_at, gone_at = moment(row.last_sent_at), moment(row.gone_at)
    return Receiver(shown(row.url), row.waiting, sent_at, row.last_error, gone_at, row.dropped, f"{row.id:x}")

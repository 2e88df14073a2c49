"""Adds and removes watches."""

import json
import secrets
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select

from matcher.errors import ConflictError
from storage.reading.changes import last_seq
from storage.reading.watch_views import BRIEFING
from storage.reading.watches import covered, named
from storage.schema import alert_articles, alerts, articles, outbox, receivers, watches
from storage.writing.consumers import cursor


def add(connection: Connection, columns: dict[str, Any], urls: Sequence[str], *, guarded: bool) -> list[int]:
    """Returns the ids of its receivers."""
    cursor(connection, "alerts", lock=True)
    if connection.scalar(select(watches.c.id).where(watches.c.name == columns["name"])):
        raise ConflictError(f"there is already a watch {columns['name']!r}; remove it first")
    covered(connection, json.loads(columns["watches"]))
    watch_id = 2**59 + secrets.randbits(59)
    start = {
        "created_at": int(time.time()),
        "after_seq": last_seq(connection),
        "after_key": connection.scalar(select(func.max(articles.c.key))) or 0,
    }
    connection.execute(insert(watches).values(id=watch_id, **columns, **start))
    # Never used again, since a message for a removed receiver may still be on its way.
    ids = [watch_id + at for at in range(len(urls))]
    for each, url in zip(ids, urls, strict=True):
        connection.execute(insert(receivers).values(id=each, watch=watch_id, url=url, guarded=guarded))
    return ids


def remove(connection: Connection, name: str) -> None:
    """With its alerts, and what waits in its outbox."""
    cursor(connection, "alerts", lock=True)
    watch = named(connection, name)
    for briefing, names in connection.execute(
        select(watches.c.name, watches.c.watches).where(watches.c.grain == BRIEFING)
    ):
        if watch.name in json.loads(names):
            raise ConflictError(f"the daily briefing {briefing!r} covers {watch.name!r}; remove that first")
    own = select(receivers.c.id).where(receivers.c.watch == watch.id)
    connection.execute(delete(outbox).where(outbox.c.receiver.in_(own)))
    for column in (receivers.c.watch, alerts.c.watch, alert_articles.c.watch, watches.c.id):
        connection.execute(delete(column.table).where(column == watch.id))

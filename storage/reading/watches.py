"""Watches and their receivers."""

from collections import defaultdict

from sqlalchemy import Connection, func, select

from matcher.errors import BadQueryError, NotFoundError
from storage.backends.sql import AnyRow, among, storable
from storage.reading.watch_views import BRIEFING
from storage.schema import alerts, outbox, receivers, watches


def all_watches(connection: Connection) -> list[AnyRow]:
    return sorted(connection.execute(select(watches)), key=lambda row: row.name.casefold())


def queries(connection: Connection) -> dict[int, AnyRow]:
    """By id, the watches that are not daily briefings."""
    return {row.id: row for row in connection.execute(select(watches).where(watches.c.grain != BRIEFING))}


def query_ids(connection: Connection) -> set[int]:
    return set(connection.scalars(select(watches.c.id).where(watches.c.grain != BRIEFING)))


def named(connection: Connection, name: str) -> AnyRow:
    row = connection.execute(select(watches).where(watches.c.name == storable(name.strip()))).first()
    if row is None:
        raise NotFoundError(f"there is no watch {name[:100]!r}")
    return row


def covered(connection: Connection, names: list[str]) -> list[AnyRow]:
    """The watches of a briefing."""
    rows = [named(connection, name) for name in names]
    if wrong := [row.name for row in rows if row.grain == BRIEFING]:
        raise BadQueryError(f"{wrong[0]!r} is a daily briefing, and has no query")
    return rows


def receivers_of(connection: Connection, watch_ids: list[int]) -> dict[int, list[AnyRow]]:
    """Each with how many messages are `waiting` for it."""
    waiting = select(func.count()).where(outbox.c.receiver == receivers.c.id).scalar_subquery()
    query = select(receivers, waiting.label("waiting")).where(among(connection, receivers.c.watch, watch_ids))
    found = defaultdict(list)
    for row in connection.execute(query.order_by(receivers.c.id)):
        found[row.watch].append(row)
    return found


def alert_counts(connection: Connection, watch_ids: list[int]) -> dict[int, int]:
    query = select(alerts.c.watch, func.count()).where(among(connection, alerts.c.watch, watch_ids))
    return {watch: count for watch, count in connection.execute(query.group_by(alerts.c.watch))}  # noqa: C416

"""The messages that receivers have yet to accept."""

import json
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, exists, func, select, update

from storage.backends.sql import AnyRow, among, storable, upsert_tuples
from storage.reading.watch_views import BRIEFING
from storage.schema import outbox, receivers, watches

_ATTEMPTS_IN_A_ROW = 5  # then later messages go first, in case it is this one that the receiver refuses


def enqueue(connection: Connection, messages: list[tuple[int, int, int]]) -> None:
    """Each is a receiver, an item and when it is due."""
    upsert_tuples(connection, outbox, [(*each, 0, None) for each in messages])


def receiver_ids(connection: Connection, watch_ids: Collection[int]) -> list[tuple[int, int]]:
    """Watch and receiver."""
    query = select(receivers.c.watch, receivers.c.id).where(among(connection, receivers.c.watch, watch_ids))
    return [(watch, receiver) for watch, receiver in connection.execute(query)]


def receivers_due(connection: Connection, now: int) -> list[AnyRow]:
    """Each with the `name` of its watch. Those that work come first."""
    due = exists().where(outbox.c.receiver == receivers.c.id, outbox.c.due_at <= now)
    query = select(receivers, watches.c.name).join(watches, watches.c.id == receivers.c.watch)
    query = query.where(due, receivers.c.gone_at.is_(None))
    return list(connection.execute(query.order_by(receivers.c.failures, receivers.c.id)))


def paused_addresses(connection: Connection, now: int) -> set[str]:
    """Those that asked to be left alone. A wait that follows no failure is one that was asked for."""
    return set(connection.scalars(select(receivers.c.url).where(receivers.c.retry_at > now, receivers.c.failures == 0)))


def due(connection: Connection, receiver: int, now: int, limit: int, *, only_new: bool) -> list[AnyRow]:
    """In the order to send them. `only_new` leaves out those that were accepted in part."""
    query = select(outbox).where(outbox.c.receiver == receiver, outbox.c.due_at <= now)
    query = query.where(outbox.c.accepted.is_(None)) if only_new else query
    return list(connection.execute(query.order_by(outbox.c.attempts // _ATTEMPTS_IN_A_ROW, outbox.c.item).limit(limit)))


def count_due(connection: Connection, now: int) -> int:
    own = outbox.join(receivers, receivers.c.id == outbox.c.receiver)
    return connection.scalar(select(func.count()).select_from(own).where(outbox.c.due_at <= now)) or 0


def note_sent(connection: Connection, receiver: int, items: Collection[int], now: int, refusal: str | None) -> None:
    """`refusal` names the recipients who will never have them."""
    connection.execute(delete(outbox).where(_rows(connection, receiver, items)))
    state = {"last_error": refusal and storable(refusal), "dropped": receivers.c.dropped + len(items) * bool(refusal)}
    _set(connection, receivers.c.id == receiver, failures=0, retry_at=0, last_sent_at=now, **state)


def note_accepted(connection: Connection, receiver: int, items: Collection[int], accepted: Collection[str]) -> None:
    if accepted:
        listed = json.dumps(sorted(accepted))
        connection.execute(update(outbox).where(_rows(connection, receiver, items)).values(accepted=listed))


def note_failure(connection: Connection, receiver: int, items: Collection[int], cause: str, retry_at: int) -> None:
    connection.execute(update(outbox).where(_rows(connection, receiver, items)).values(attempts=outbox.c.attempts + 1))
    state = {"failures": receivers.c.failures + 1, "retry_at": retry_at, "last_error": storable(cause)}
    _set(connection, receivers.c.id == receiver, **state)


def note_pause(connection: Connection, receiver: int, cause: str, until: int) -> None:
    _set(connection, receivers.c.id == receiver, failures=0, retry_at=until, last_error=storable(cause))


def note_gone(connection: Connection, url: str, cause: str, now: int) -> None:
    """For every watch that has this address."""
    _set(connection, receivers.c.url == url, gone_at=now, last_error=storable(cause))


def note_mended(connection: Connection, ids: Collection[int]) -> None:
    """A test message got through. An address that was gone is back for every watch that has it."""
    urls = list(connection.scalars(select(receivers.c.url).where(receivers.c.id.in_(ids))))
    back = receivers.c.url.in_(urls) & receivers.c.gone_at.is_not(None)
    _set(connection, back | receivers.c.id.in_(ids), gone_at=None, failures=0, retry_at=0, last_error=None)
    _set(connection, receivers.c.id.in_(ids), dropped=0)


def overdue(connection: Connection, before: int) -> list[AnyRow]:
    """The `id` of each receiver with alerts that were due by then, and its watch's `name`.

    A daily briefing has one row at a time, so it needs no limit.
    """
    late = exists().where(outbox.c.receiver == receivers.c.id, outbox.c.due_at < before)
    query = select(receivers.c.id, watches.c.name).join_from(receivers, watches, watches.c.id == receivers.c.watch)
    return list(connection.execute(query.where(late, watches.c.grain != BRIEFING)))


def give_up(connection: Connection, receiver: int, before: int) -> int:
    """Counts them as dropped, and returns how many they were."""
    late = delete(outbox).where(outbox.c.receiver == receiver, outbox.c.due_at < before)
    count = connection.execute(late).rowcount
    _set(connection, receivers.c.id == receiver, dropped=receivers.c.dropped + count)
    return count


def _rows(connection: Connection, receiver: int, items: Collection[int]) -> ColumnElement[bool]:
    return (outbox.c.receiver == receiver) & among(connection, outbox.c.item, items)


def _set(connection: Connection, which: ColumnElement[bool], **state: Any) -> None:
    connection.execute(update(receivers).where(which).values(state))

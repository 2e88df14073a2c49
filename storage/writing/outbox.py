"""The messages that receivers have yet to accept."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, exists, func, select, update

from storage.backends.sql import AnyRow, among, storable, upsert_tuples
from storage.schema import outbox, receivers, watches

_ATTEMPTS_IN_A_ROW = 5  # then later messages go first, in case it is this one that the receiver refuses


def enqueue(connection: Connection, messages: list[tuple[int, int, int]]) -> None:
    """Each is a receiver, an item and when it is due."""
    upsert_tuples(connection, outbox, [(*each, 0) for each in messages])


def receiver_ids(connection: Connection, watch_ids: Collection[int]) -> list[tuple[int, int]]:
    """Watch and receiver."""
    query = select(receivers.c.watch, receivers.c.id).where(among(connection, receivers.c.watch, watch_ids))
    return [(watch, receiver) for watch, receiver in connection.execute(query)]


def receivers_due(connection: Connection, now: int) -> list[AnyRow]:
    """Each with the `name` of its watch. Those that work come first."""
    due = exists().where(outbox.c.receiver == receivers.c.id, outbox.c.due_at <= now)
    query = select(receivers, watches.c.name).join(watches, watches.c.id == receivers.c.watch).where(due)
    return list(connection.execute(query.order_by(receivers.c.failures, receivers.c.id)))


def due(connection: Connection, receiver: int, now: int, limit: int) -> list[AnyRow]:
    """Rows of item and due_at, in the order to send them."""
    query = select(outbox.c.item, outbox.c.due_at).where(outbox.c.receiver == receiver, outbox.c.due_at <= now)
    return list(connection.execute(query.order_by(outbox.c.attempts // _ATTEMPTS_IN_A_ROW, outbox.c.item).limit(limit)))


def count_due(connection: Connection, now: int) -> int:
    own = outbox.join(receivers, receivers.c.id == outbox.c.receiver)
    return connection.scalar(select(func.count()).select_from(own).where(outbox.c.due_at <= now)) or 0


def note_sent(connection: Connection, receiver: int, items: Collection[int], now: int) -> None:
    connection.execute(delete(outbox).where(outbox.c.receiver == receiver, among(connection, outbox.c.item, items)))
    state = {"failures": 0, "retry_at": 0, "last_error": None, "last_sent_at": now}
    connection.execute(update(receivers).where(receivers.c.id == receiver).values(state))


def note_failure(connection: Connection, receiver: int, items: Collection[int], cause: str, retry_at: int) -> None:
    own = outbox.c.receiver == receiver, among(connection, outbox.c.item, items)
    connection.execute(update(outbox).where(*own).values(attempts=outbox.c.attempts + 1))
    state = {"failures": receivers.c.failures + 1, "retry_at": retry_at, "last_error": storable(cause)}
    connection.execute(update(receivers).where(receivers.c.id == receiver).values(state))

"""Locks that tie a write transaction to a Kafka partition, so that its next owner can end a stalled one.

SQLite has one writer at a time and no way to end another's transaction, so there these do nothing.
"""

import zlib
from collections.abc import Iterable

from sqlalchemy import Connection, text

from storage.backends.sql import is_postgres

_LOCK_CLASS = 0x6E6C


def _lock_id(partition: str) -> int:
    return zlib.crc32(partition.encode()) >> 1


def hold(connection: Connection, holder: str, partitions: Iterable[str]) -> None:
    """Until the transaction ends. Waits for the previous holder's."""
    if is_postgres(connection):
        connection.execute(text("SELECT set_config('application_name', :holder, true)"), {"holder": holder})
        for partition in sorted(partitions):
            lock = {"class": _LOCK_CLASS, "id": _lock_id(partition)}
            connection.execute(text("SELECT pg_advisory_xact_lock(CAST(:class AS int), CAST(:id AS int))"), lock)


def evict_others(connection: Connection, holder: str, partitions: Iterable[str]) -> int:
    """End every other holder's transaction on these partitions, and say how many there were."""
    if not is_postgres(connection):
        return 0
    query = text(
        "SELECT count(pg_terminate_backend(pid)) FROM pg_locks JOIN pg_stat_activity USING (pid) "
        "WHERE locktype = 'advisory' AND granted AND datname = current_database() AND application_name <> :holder "
        "AND CAST(classid AS bigint) = :class AND CAST(objid AS bigint) = ANY(:ids)"
    )
    ids = [_lock_id(partition) for partition in partitions]
    return int(connection.execute(query, {"holder": holder, "class": _LOCK_CLASS, "ids": ids}).scalar_one())

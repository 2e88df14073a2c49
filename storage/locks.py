"""The lock and the counters of each language, and fresh ids."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlalchemy import Connection, func, select, update

from storage.backends.sql import insert_into, is_postgres, upsert
from storage.schema import counters, ids, language_locks, snapshots

if TYPE_CHECKING:  # or listing stories would wait for numpy
    from matcher.text.snapshot import Snapshot


@dataclass(slots=True)
class LanguageLock:
    language: str
    arrivals: int
    snapshot: int

    def next_arrival(self) -> int:
        self.arrivals += 1
        return self.arrivals - 1


def lock_language(connection: Connection, language: str) -> LanguageLock:
    """Held until the transaction ends. Lock several in alphabetical order."""
    query = (
        select(language_locks.c.arrivals, language_locks.c.snapshot)
        .where(language_locks.c.language == language)
        .with_for_update()
    )
    row = connection.execute(query).first()
    if row is None:
        first = insert_into(connection, language_locks).values(language=language, arrivals=0, snapshot=0)
        connection.execute(first.on_conflict_do_nothing())
        row = connection.execute(query).one()
    return LanguageLock(language, *row)


def save_locks(connection: Connection, locked: Iterable[LanguageLock]) -> None:
    for lock in locked:
        values = {"arrivals": lock.arrivals, "snapshot": lock.snapshot}
        connection.execute(update(language_locks).where(language_locks.c.language == lock.language).values(values))


def save_snapshot(connection: Connection, lock: LanguageLock, snapshot: "Snapshot") -> None:
    lock.snapshot = lock.arrivals
    upsert(
        connection, snapshots, [{"language": lock.language, "version": lock.snapshot, "counts": snapshot.to_bytes()}]
    )


def advance_counter(connection: Connection, name: str, count: int) -> range:
    """The next `count` values. In Postgres the row stays locked until the commit."""
    bump = update(counters).where(counters.c.name == name).values(value=counters.c.value + count)
    last = connection.execute(bump.returning(counters.c.value)).scalar_one()
    return range(last - count + 1, last + 1)


def fresh_ids(connection: Connection, count: int) -> list[int]:
    if is_postgres(connection):
        return sorted(connection.scalars(select(ids.next_value()).select_from(func.generate_series(1, count))))
    return list(advance_counter(connection, "ids", count))

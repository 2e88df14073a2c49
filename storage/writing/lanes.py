"""The lock and the counters of each language, and fresh ids."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, func, select, update

from matcher.weighing.snapshot import Snapshot
from storage.schema import counters, ids, lanes, snapshots
from storage.sql import insert_into, is_postgres, upsert


@dataclass(slots=True)
class Lane:
    language: str
    arrivals: int
    snapshot: int

    def next_arrival(self) -> int:
        self.arrivals += 1
        return self.arrivals - 1


def lock_lane(connection: Connection, language: str) -> Lane:
    """Held until the transaction ends. Lock several in alphabetical order."""
    query = select(lanes.c.arrivals, lanes.c.snapshot).where(lanes.c.language == language).with_for_update()
    row = connection.execute(query).first()
    if row is None:
        first = insert_into(connection, lanes).values(language=language, arrivals=0, snapshot=0)
        connection.execute(first.on_conflict_do_nothing())
        row = connection.execute(query).one()
    return Lane(language, *row)


def save_lanes(connection: Connection, locked: Iterable[Lane]) -> None:
    for lane in locked:
        values = {"arrivals": lane.arrivals, "snapshot": lane.snapshot}
        connection.execute(update(lanes).where(lanes.c.language == lane.language).values(values))


def save_snapshot(connection: Connection, lane: Lane, snapshot: Snapshot) -> None:
    lane.snapshot = lane.arrivals
    upsert(
        connection, snapshots, [{"language": lane.language, "version": lane.snapshot, "counts": snapshot.to_bytes()}]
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

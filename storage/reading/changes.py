"""The change log, as readers see it."""

from sqlalchemy import Connection, func, select

from storage.backends.sql import among, is_postgres
from storage.reading.views import Change
from storage.schema import articles, changes, counters, tombstones


def changes_after(connection: Connection, seq: int, limit: int) -> list[Change]:
    rows = connection.execute(select(changes).where(changes.c.seq > seq).order_by(changes.c.seq).limit(limit)).all()
    keys = {key for row in rows for key in (row.article, row.duplicate_of)} - {None}
    names: dict[int | None, tuple[str | None, str | None]] = {None: (None, None)}
    for table in (articles, tombstones):
        query = select(table.c.key, table.c.namespace, table.c.id).where(among(connection, table.c.key, keys))
        names |= {key: (namespace, article_id) for key, namespace, article_id in connection.execute(query)}
    return [
        Change(
            row.seq,
            row.kind,
            row.language,
            *names[row.article],
            *names[row.duplicate_of][::-1],
            row.event_id,
            row.story_id,
            row.heir_id,
            row.linked_id,
        )
        for row in rows
    ]


def last_seq(connection: Connection) -> int:
    return int(connection.execute(select(counters.c.value).where(counters.c.name == "changes")).scalar_one())


def server_started(connection: Connection) -> str:
    """While it stays the same, the log only grows. After a failover or a restore, a number may mean another entry."""
    return str(connection.scalar(select(func.pg_postmaster_start_time()))) if is_postgres(connection) else ""


def published_up_to(connection: Connection, topic: str) -> int:
    return connection.scalar(select(counters.c.value).where(counters.c.name == f"published:{topic}")) or 0

"""The change log, as readers see it."""

from sqlalchemy import Connection, select

from storage.reading.views import Change
from storage.schema import articles, changes, counters


def changes_after(connection: Connection, seq: int, limit: int) -> list[Change]:
    own, original = articles.alias(), articles.alias()
    rows = connection.execute(
        select(changes.c.seq, changes.c.kind, changes.c.language, own.c.namespace, own.c.id)
        .add_columns(original.c.id, original.c.namespace, changes.c.event_id, changes.c.story_id, changes.c.heir_id)
        .outerjoin(own, own.c.key == changes.c.article)
        .outerjoin(original, original.c.key == changes.c.duplicate_of)
        .where(changes.c.seq > seq)
        .order_by(changes.c.seq)
        .limit(limit)
    )
    return [Change(*row) for row in rows]


def last_seq(connection: Connection) -> int:
    return int(connection.execute(select(counters.c.value).where(counters.c.name == "changes")).scalar_one())


def published_up_to(connection: Connection, topic: str) -> int:
    return connection.scalar(select(counters.c.value).where(counters.c.name == f"published:{topic}")) or 0

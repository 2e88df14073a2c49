"""The rows that the review queue is worked out from."""

from collections.abc import Collection

from sqlalchemy import Connection, or_, select

from storage.backends.sql import AnyRow, among
from storage.schema import UNDATED, articles, stories

_ORIGINALS = select(*articles.c["key", "event_id", "story_id"]).where(articles.c.duplicate_of.is_(None))


def largest_stories(connection: Connection, active_since: int, limit: int) -> dict[int, int]:
    """Each with its number of originals."""
    active = or_(stories.c.recency >= active_since, stories.c.recency == UNDATED)
    query = select(stories.c.id, stories.c.originals).where(active, stories.c.originals > 1)
    rows = connection.execute(query.order_by(stories.c.articles.desc(), stories.c.id).limit(limit))
    return {row.id: row.originals for row in rows}


def latest_originals(connection: Connection, story_ids: Collection[int], limit: int) -> dict[int, AnyRow]:
    query = _ORIGINALS.where(among(connection, articles.c.story_id, story_ids)).order_by(articles.c.key.desc())
    return {row.key: row for row in connection.execute(query.limit(limit))}

"""The statements that move stored articles and events between clusters."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, func, insert, or_, select, update

from matcher.article import Level
from storage.backends.sql import AnyRow, among
from storage.reading.corrections import Place
from storage.schema import CLUSTERS, MEMBERSHIP, UNDATED, articles, events

_PLACES = select(articles.c.key, articles.c.event_id, articles.c.story_id, articles.c.duplicate_of)


def members(connection: Connection, level: Level, ids: Collection[int]) -> dict[int, Place]:
    query = _PLACES.where(among(connection, MEMBERSHIP[level], ids)).order_by(articles.c.key)
    return {key: Place(*place) for key, *place in connection.execute(query)}


def with_reposts(connection: Connection, keys: Collection[int]) -> dict[int, Place]:
    own = articles.alias()
    inside = articles.c.event_id.in_(select(own.c.event_id).where(among(connection, own.c.key, keys)))
    either = or_(among(connection, articles.c.key, keys), among(connection, articles.c.duplicate_of, keys))
    query = _PLACES.where(inside, either).order_by(articles.c.key)
    return {key: Place(*place) for key, *place in connection.execute(query)}


def cluster_row(connection: Connection, level: Level, cluster_id: int) -> AnyRow | None:
    table = CLUSTERS[level]
    parent = events.c.story_id if level == "event" else table.c.id
    query = select(table.c.language, table.c.merged_into, table.c.articles, parent.label("story_id"))
    return connection.execute(query.where(table.c.id == cluster_id)).first()


def create(connection: Connection, language: str, level: Level, cluster_id: int, story_id: int) -> None:
    """An empty cluster, to be summarised once it has its articles."""
    zeros = dict.fromkeys(("central", "latest", "last_arrival", "originals", "articles"), 0)
    own = {"story_id": story_id} if level == "event" else {"events": 0, "recency": UNDATED}
    connection.execute(insert(CLUSTERS[level]).values(id=cluster_id, language=language, **zeros, **own))


def redirected_to(connection: Connection, level: Level, cluster_id: int) -> list[int]:
    table = CLUSTERS[level]
    return list(connection.scalars(select(table.c.id).where(table.c.merged_into == cluster_id).order_by(table.c.id)))


def point(connection: Connection, level: Level, cluster_id: int, heir: int | None) -> None:
    connection.execute(update(CLUSTERS[level]).where(CLUSTERS[level].c.id == cluster_id).values(merged_into=heir))


def put_articles(connection: Connection, keys: Collection[int], event_id: int, story_id: int) -> None:
    chosen = update(articles).where(among(connection, articles.c.key, keys))
    connection.execute(chosen.values(event_id=event_id, story_id=story_id))


def put_event(connection: Connection, event_id: int, story_id: int) -> int | None:
    """Returns one of its articles."""
    connection.execute(update(events).where(events.c.id == event_id).values(story_id=story_id))
    connection.execute(update(articles).where(articles.c.event_id == event_id).values(story_id=story_id))
    return connection.scalar(select(func.min(articles.c.key)).where(articles.c.event_id == event_id))


def set_originals(connection: Connection, originals: Mapping[int, int | None]) -> None:
    for key, original in originals.items():
        connection.execute(update(articles).where(articles.c.key == key).values(duplicate_of=original))


def set_decision(connection: Connection, keys: Collection[int], decision: str) -> None:
    chosen = among(connection, articles.c.key, keys), articles.c.duplicate_of.is_(None)
    connection.execute(update(articles).where(*chosen).values(decision=decision))

"""Removes articles, or their bodies."""

import time
from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from matcher.article import Article
from matcher.text.profile import Profile
from matcher.text.search_terms import index_terms
from storage.backends import fulltext
from storage.backends.sql import AnyRow, among
from storage.records import pack_fields, unpack_fields
from storage.schema import articles, contents, events, pair_scores, pins, refusals, tombstones


def erase(connection: Connection, key: int) -> None:
    """Leaves its id and the hashes of its versions, so that a replay is recognised."""
    identity = select(articles.c.key, articles.c.namespace, articles.c.id).where(articles.c.key == key)
    connection.execute(
        insert(tombstones).values(deleted_at=int(time.time()), **connection.execute(identity).one()._mapping)
    )
    fulltext.remove(connection, [key])
    for column in (articles.c.key, contents.c.key, pair_scores.c.key, pins.c.article):
        connection.execute(delete(column.table).where(column == key))


def prunable(connection: Connection, before: int) -> list[tuple[str, int]]:
    """Language and key. An undated article is as old as its arrival."""
    old = func.coalesce(articles.c.published_at, articles.c.ingested_at) < before
    query = select(articles.c.language, articles.c.key).where(old, ~articles.c.pruned)
    return [(language, key) for language, key in connection.execute(query.order_by(*query.selected_columns))]


def headlines(connection: Connection, language: str, keys: Sequence[int], before: int) -> list[AnyRow]:
    """Of those that are still to be pruned."""
    old = func.coalesce(articles.c.published_at, articles.c.ingested_at) < before
    query = select(articles.c.key, articles.c.language, articles.c.headline, contents.c.title, contents.c.fields)
    query = query.join(contents, contents.c.key == articles.c.key).where(among(connection, articles.c.key, keys), old)
    return [row for row in connection.execute(query) if row.language == language]


def strip(connection: Connection, stripped: Sequence[tuple[AnyRow, Article, Profile]]) -> None:
    """Replace each body and profile by those given, and drop its scores."""
    keys, rows = [row.key for row, _, _ in stripped], []
    for row, article, profile in stripped:
        record = unpack_fields(row.fields, article.title, article.text)
        record.pop("teaser", None)
        record |= {"text": article.text} if "text" in record else {}
        fields = pack_fields(record, {"title": article.title, "text": article.text})
        rows.append(
            {"own": row.key, "text": article.text, "profile": profile.to_bytes(), "fields": fields, "mentions": None}
        )
    fulltext.remove(connection, keys)
    fulltext.add(connection, {row.key: index_terms(article.title, article.text) for row, article, _ in stripped})
    connection.execute(update(contents).where(contents.c.key == bindparam("own")), rows)
    connection.execute(update(articles).where(among(connection, articles.c.key, keys)).values(pruned=True))
    connection.execute(delete(pair_scores).where(among(connection, pair_scores.c.key, keys)))


def drop_event_centroids(connection: Connection, keys: Sequence[int], before: int) -> None:
    """Stories keep theirs, by which a later article still finds them."""
    own = select(articles.c.event_id).where(among(connection, articles.c.key, keys))
    connection.execute(update(events).where(events.c.id.in_(own), events.c.last_at < before).values(centroid=None))


def empty_refusals(connection: Connection, before: int) -> None:
    connection.execute(update(refusals).where(refusals.c.refused_at < before).values(content=b""))

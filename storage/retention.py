"""Removes articles, or their bodies."""

import math
import re
import time
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from matcher.article import Article
from matcher.text.profile import Profile
from matcher.text.search_terms import index_terms
from storage.articles import refusal_origin
from storage.backends import fulltext
from storage.backends.sql import among
from storage.database import Database
from storage.records import pack_fields
from storage.schema import (
    FULL_TEXT,
    article_vectors,
    articles,
    contents,
    events,
    pair_scores,
    pins,
    refusals,
    tombstones,
)
from storage.status import EXPIRED

_PAGES_AT_ONCE = 500


def scrub(database: Database, seconds: float = math.inf) -> None:
    """The search index forgets a word only when it merges its segments. That goes in steps, so others can write."""
    if not database.is_file:
        return
    deadline, pages, merged = time.monotonic() + seconds, -_PAGES_AT_ONCE, True  # a negative number starts a full merge
    while merged and time.monotonic() < deadline:
        with database.writing() as connection:
            before = connection.exec_driver_sql("SELECT total_changes()").scalar_one()
            connection.exec_driver_sql(f"INSERT INTO {FULL_TEXT} ({FULL_TEXT}, rank) VALUES ('merge', {pages})")
            merged = connection.exec_driver_sql("SELECT total_changes()").scalar_one() - before > 1
        pages = _PAGES_AT_ONCE
    database.empty_journal()


def erase(connection: Connection, key: int, *, page: str | None, wording: str, traits: str) -> None:
    """Leaves its id, these hashes and those of its versions, so that a replay or an update is recognised."""
    identity = select(articles.c.key, articles.c.namespace, articles.c.id).where(articles.c.key == key)
    left = {"deleted_at": int(time.time()), "page": page, "wording": wording, "traits": traits}
    connection.execute(insert(tombstones).values(**left, **connection.execute(identity).one()._mapping))
    fulltext.remove(connection, [key])
    for column in (articles.c.key, contents.c.key, pair_scores.c.key, article_vectors.c.key, pins.c.article):
        connection.execute(delete(column.table).where(column == key))


def prunable(connection: Connection, before: int) -> list[tuple[str, int]]:
    """Language and key. An undated article is as old as its arrival."""
    old = func.coalesce(articles.c.published_at, articles.c.ingested_at) < before
    query = select(articles.c.language, articles.c.key).where(old, ~articles.c.stripped)
    return [(language, key) for language, key in connection.execute(query.order_by(*query.selected_columns))]


def headlines(connection: Connection, language: str, keys: Sequence[int], before: int) -> dict[int, str]:
    """Of those that are still to be pruned, in order of first arrival."""
    old = func.coalesce(articles.c.published_at, articles.c.ingested_at) < before
    query = select(*articles.c["key", "language", "headline"]).where(among(connection, articles.c.key, keys), old)
    rows = connection.execute(query.order_by(articles.c.key))
    return {row.key: row.headline for row in rows if row.language == language}


def strip(connection: Connection, stripped: dict[int, tuple[Article, Profile]]) -> None:
    """Replace each body, record and profile by those given. Drop its scores, vector and refused updates' text."""
    keys = list(stripped)
    rows: list[dict[str, Any]] = []
    for key, (article, profile) in stripped.items():
        fields = pack_fields(article.record, {"title": article.title, "text": article.text})
        rows.append(
            {"own": key, "text": article.text, "profile": profile.to_bytes(), "fields": fields, "mentions": None}
        )
    fulltext.remove(connection, keys)
    fulltext.add(connection, {key: index_terms(each.title, each.text) for key, (each, _) in stripped.items()})
    origins = [refusal_origin(article.id) for article, _ in stripped.values()]
    connection.execute(update(refusals).where(among(connection, refusals.c.origin, origins)).values(content=b""))
    connection.execute(update(contents).where(contents.c.key == bindparam("own")), rows)
    connection.execute(
        update(articles).where(among(connection, articles.c.key, keys)).values(pruned=True, stripped=True)
    )
    for table in (pair_scores, article_vectors):
        connection.execute(delete(table).where(among(connection, table.c.key, keys)))


def drop_event_centroids(connection: Connection, keys: Sequence[int], before: int) -> None:
    """Stories keep theirs, by which a later article still finds them."""
    own = select(articles.c.event_id).where(among(connection, articles.c.key, keys))
    connection.execute(update(events).where(events.c.id.in_(own), events.c.last_at < before).values(centroid=None))


def empty_refusals(connection: Connection, article_id: str, marks: re.Pattern[bytes]) -> None:
    """Of this article's refused updates, and of the other records that `marks` matches. Origin and reason stay."""
    query = select(*refusals.c["digest", "origin", "content"]).where(refusals.c.reason != EXPIRED)
    rows = connection.execute(query.execution_options(yield_per=100))
    found = [row.digest for row in rows if row.origin == refusal_origin(article_id) or marks.search(row.content)]
    connection.execute(update(refusals).where(among(connection, refusals.c.digest, found)).values(content=b""))

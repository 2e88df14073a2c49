"""What the nightly job reads of a stretch of time, and the scores and profiles that it writes back."""

import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, bindparam, func, or_, select, true, update

from matcher.article import DAY, Article, Level
from matcher.clustering.cluster import Edge
from storage.archive import arrivals
from storage.articles import PLACED, PlacedArticle
from storage.backends.sql import among
from storage.clusters import pack_edges, unpack_edges
from storage.schema import CLUSTERS, articles, contents, language_locks, pair_scores

_CHUNK = 2000


class Window(NamedTuple):
    since: int | None = None  # both ends are included
    until: int | None = None

    def widened(self, seconds: int) -> "Window":
        since, until = self
        return Window(None if since is None else since - seconds, None if until is None else until + seconds)


class Scores(NamedTuple):
    model: str
    arrival: int
    edges: list[Edge]


def languages(connection: Connection) -> list[str]:
    return list(connection.scalars(select(language_locks.c.language).order_by(language_locks.c.language)))


def newest_time(connection: Connection) -> int | None:
    """One article dated next century must not become the present."""
    newest = select(func.max(articles.c.published_at))
    found = connection.scalar(newest.where(articles.c.published_at <= int(time.time()) + DAY))
    return connection.scalar(newest) if found is None else found


def last_arrival(connection: Connection, language: str) -> int:
    """Of an article. The language's count may be ahead of it."""
    own = select(articles.c.arrival).where(articles.c.language == language)
    return connection.scalar(own.order_by(articles.c.arrival.desc()).limit(1)) or 0


def placed_in(connection: Connection, language: str, window: Window, undated_reach: int) -> list[PlacedArticle]:
    """A window that is open towards the present also holds the undated among the latest arrivals."""
    own = articles.c.language == language
    inside: ColumnElement[bool] = and_(
        true(),
        *([] if window.since is None else [articles.c.published_at >= window.since]),
        *([] if window.until is None else [articles.c.published_at <= window.until]),
    )
    if window.since is not None and window.until is None:
        recent = articles.c.arrival > last_arrival(connection, language) - undated_reach
        inside = or_(inside, and_(articles.c.published_at.is_(None), recent))
    return [PlacedArticle(*row) for row in connection.execute(PLACED.where(own, inside))]


def placed(connection: Connection, language: str, keys: Collection[int]) -> list[PlacedArticle]:
    rows = connection.execute(PLACED.where(among(connection, articles.c.key, keys)))
    return [PlacedArticle(*row) for row in rows if row.language == language]


def of_stories(connection: Connection, ids: Collection[int]) -> list[PlacedArticle]:
    return [
        PlacedArticle(*row) for row in connection.execute(PLACED.where(among(connection, articles.c.story_id, ids)))
    ]


def cluster_sizes(connection: Connection, level: Level, ids: Collection[int]) -> dict[int, int]:
    table = CLUSTERS[level]
    rows = connection.execute(select(table.c.id, table.c.articles).where(among(connection, table.c.id, ids)))
    return {cluster: size for cluster, size in rows}  # noqa: C416


def repost_counts(connection: Connection, event_ids: Collection[int]) -> Counter[int]:
    query = select(articles.c.duplicate_of).where(among(connection, articles.c.event_id, event_ids))
    return Counter(connection.scalars(query.where(articles.c.duplicate_of.is_not(None))))


def stored_scores(connection: Connection, keys: list[int]) -> Iterator[tuple[int, Scores]]:
    for start in range(0, len(keys), _CHUNK):
        query = select(pair_scores).where(among(connection, pair_scores.c.key, keys[start : start + _CHUNK]))
        for key, model, arrival, edges in connection.execute(query).all():
            yield key, Scores(model, arrival, unpack_edges(edges))


def texts(connection: Connection, language: str, keys: list[int]) -> Iterator[tuple[int, Article]]:
    for start in range(0, len(keys), _CHUNK):
        query = select(contents.c.key, contents.c.title, contents.c.text)
        for key, title, text in connection.execute(
            query.where(among(connection, contents.c.key, keys[start : start + _CHUNK]))
        ).all():
            yield key, Article("", title, text, language)


def texts_by_key(
    connection: Connection, language: str, unstored: Mapping[int, Article], keys: set[int]
) -> dict[int, Article]:
    """The `unstored` articles are arriving, and stand in for any stored version."""
    stored = dict(texts(connection, language, sorted(keys - unstored.keys())))
    return stored | {key: unstored[key] for key in keys & unstored.keys()}


def save_scores(connection: Connection, scores: Mapping[int, Scores]) -> None:
    """An article that was deleted or pruned meanwhile has no row, and gets none."""
    rows = [{"own": key, **each._asdict(), "edges": pack_edges(each.edges)} for key, each in scores.items()]
    connection.execute(update(pair_scores).where(pair_scores.c.key == bindparam("own")), rows)


def remember(connection: Connection, keys: Collection[int], arrival: int) -> None:
    """Marks these articles' scores, which must be up to date, as holding at an arrival that no article has."""
    connection.execute(update(pair_scores).where(among(connection, pair_scores.c.key, keys)).values(arrival=arrival))


def remembered(connection: Connection, language: str) -> set[int]:
    """The keys that were marked with the language's latest arrival: none, once an article has come since."""
    latest = arrivals(connection, language) - 1
    if latest <= last_arrival(connection, language):
        return set()
    marked = select(pair_scores.c.key).join(articles, articles.c.key == pair_scores.c.key)
    return set(connection.scalars(marked.where(pair_scores.c.arrival == latest, articles.c.language == language)))


def save_profiles(connection: Connection, profiles: Mapping[int, bytes], model: str) -> None:
    if rows := [{"own": key, "profile": profile} for key, profile in profiles.items()]:
        connection.execute(update(contents).where(contents.c.key == bindparam("own")), rows)
        connection.execute(update(articles).where(among(connection, articles.c.key, profiles)).values(model=model))

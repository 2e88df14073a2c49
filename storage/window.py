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
from storage.clusters import unpack_edges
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


def _inside(connection: Connection, language: str, window: Window, undated_reach: int) -> ColumnElement[bool]:
    """A window that is open towards the present also holds the undated among the latest arrivals."""
    inside: ColumnElement[bool] = and_(
        true(),
        *([] if window.since is None else [articles.c.published_at >= window.since]),
        *([] if window.until is None else [articles.c.published_at <= window.until]),
    )
    if window.since is not None and window.until is None:
        recent = articles.c.arrival > last_arrival(connection, language) - undated_reach
        inside = or_(inside, and_(articles.c.published_at.is_(None), recent))
    return and_(articles.c.language == language, inside)


def placed_in(
    connection: Connection,
    language: str,
    window: Window,
    undated_reach: int,
    page_size: int,
    stories: Collection[int] | None = None,
) -> Iterator[list[PlacedArticle]]:
    """In pages, the last stored first."""
    query = PLACED.where(_inside(connection, language, window, undated_reach))
    if isinstance(stories, range):
        query = query.where(articles.c.story_id >= stories.start, articles.c.story_id < stories.stop)
    elif stories is not None:
        query = query.where(among(connection, articles.c.story_id, stories))
    rest = query = query.order_by(articles.c.key.desc()).limit(page_size)
    while page := [PlacedArticle(*row) for row in connection.execute(rest)]:
        yield page
        if len(page) < page_size:
            return
        rest = query.where(articles.c.key < page[-1].key)


def story_after(
    connection: Connection, language: str, window: Window, undated_reach: int, first: int, count: int
) -> int | None:
    """The story that is reached after so many of the window's articles, in order of story id from `first` on."""
    story = articles.c.story_id
    query = select(story).where(_inside(connection, language, window, undated_reach), story >= first)
    return connection.scalar(query.order_by(story).offset(count).limit(1))


def placed(connection: Connection, language: str, keys: Collection[int]) -> Iterator[PlacedArticle]:
    ordered = list(keys)
    for start in range(0, len(ordered), _CHUNK):
        rows = connection.execute(PLACED.where(among(connection, articles.c.key, ordered[start : start + _CHUNK])))
        yield from (PlacedArticle(*row) for row in rows.all() if row.language == language)


def stories_of(connection: Connection, keys: Collection[int]) -> dict[int, int]:
    query = select(articles.c.key, articles.c.story_id).where(among(connection, articles.c.key, keys))
    return {key: story for key, story in connection.execute(query) if story is not None}


def of_stories(connection: Connection, ids: Collection[int]) -> list[PlacedArticle]:
    return [
        PlacedArticle(*row) for row in connection.execute(PLACED.where(among(connection, articles.c.story_id, ids)))
    ]


def cluster_sizes(connection: Connection, level: Level, ids: Collection[int]) -> dict[int, int]:
    table = CLUSTERS[level]
    rows = connection.execute(select(table.c.id, table.c.articles).where(among(connection, table.c.id, ids)))
    return {cluster: size for cluster, size in rows}  # noqa: C416


def _reposts_in(connection: Connection, event_ids: Collection[int]) -> ColumnElement[bool]:
    return and_(among(connection, articles.c.event_id, event_ids), articles.c.duplicate_of.is_not(None))


def reposts(connection: Connection, event_ids: Collection[int]) -> list[PlacedArticle]:
    return [PlacedArticle(*row) for row in connection.execute(PLACED.where(_reposts_in(connection, event_ids)))]


def repost_counts(connection: Connection, event_ids: Collection[int]) -> Counter[int]:
    query = select(articles.c.duplicate_of, func.count()).where(_reposts_in(connection, event_ids))
    return Counter({row[0]: row[1] for row in connection.execute(query.group_by(articles.c.duplicate_of))})


def stored_scores(connection: Connection, keys: list[int]) -> Iterator[tuple[int, Scores]]:
    for start in range(0, len(keys), _CHUNK):
        query = select(pair_scores).where(among(connection, pair_scores.c.key, keys[start : start + _CHUNK]))
        for key, model, arrival, edges in connection.execute(query).all():
            yield key, Scores(model, arrival, unpack_edges(edges))


def texts(connection: Connection, language: str, keys: list[int]) -> Iterator[tuple[int, Article]]:
    for start in range(0, len(keys), _CHUNK):
        query = select(*contents.c["key", "title", "text"], *articles.c["source", "url"])
        query = query.join(articles, articles.c.key == contents.c.key)
        for key, title, text, source, url in connection.execute(
            query.where(among(connection, contents.c.key, keys[start : start + _CHUNK]))
        ).all():
            yield key, Article("", title, text, language, source=source, url=url)


def texts_by_key(
    connection: Connection, language: str, unstored: Mapping[int, Article], keys: set[int]
) -> dict[int, Article]:
    """The `unstored` articles are arriving, and stand in for any stored version."""
    stored = dict(texts(connection, language, sorted(keys - unstored.keys())))
    return stored | {key: unstored[key] for key in keys & unstored.keys()}


def save_scores(connection: Connection, packed_edges: Mapping[int, bytes], model: str, arrival: int) -> None:
    """An article that was deleted or pruned meanwhile has no row, and gets none."""
    rows = [{"own": key, "model": model, "arrival": arrival, "edges": edges} for key, edges in packed_edges.items()]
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

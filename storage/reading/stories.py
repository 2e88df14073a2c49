"""Lists of stories."""

import json
import time
from collections.abc import Collection
from dataclasses import replace
from typing import Any, Literal

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, case, exists, func, literal, select, tuple_

from matcher.article import DAY, Level
from matcher.errors import NotFoundError
from matcher.search.tree import all_words
from matcher.sections.names import sections_meant
from matcher.text.headlines import without_outlet
from storage.backends.sql import among, storable
from storage.reading import cursors, entities, past
from storage.reading.corrections import titles
from storage.reading.filters import Filters
from storage.reading.matches import matching
from storage.reading.story_links import folded_away, links_by_story
from storage.reading.titles import developments, story_titles
from storage.reading.views import Link, Page, Results, Story, moment
from storage.schema import CLUSTERS, UNDATED, articles, stories

Sort = Literal["trending", "latest", "size"]
RECENT = DAY
# An original with no source or URL is its own outlet, and its reposts are the same one.
OUTLET = func.coalesce(articles.c.outlet, -func.coalesce(articles.c.duplicate_of, articles.c.key))
_CENTRAL, _LATEST = articles.alias(), articles.alias()
_STORIES = (
    select(*(stories.c[name] for name in ("id", "language", "first_at", "last_at", "events", "articles", "section")))
    .add_columns(_CENTRAL.c.headline.label("title"), _CENTRAL.c.event_id, _LATEST.c.headline.label("latest_title"))
    .outerjoin(_CENTRAL, _CENTRAL.c.key == stories.c.central)
    .outerjoin(_LATEST, _LATEST.c.key == stories.c.latest)
)


def stories_by_id(connection: Connection, ids: Collection[int], at: int | None = None) -> dict[int, Story]:
    """As they are, or as they stood at a moment."""
    rows = connection.execute(_STORIES.where(among(connection, stories.c.id, ids))).all()
    named = story_titles(connection, [row for row in rows if row.articles]) | titles(connection, "story", ids)
    latest = developments(connection, [row.id for row in rows if row.events > 1])
    linked, now = links_by_story(connection, ids), {}
    for row in rows:
        title, last = (named[row.id], without_outlet(row.latest_title, row.language)) if row.articles else ("", "")
        facts = row.language, moment(row.first_at), moment(row.last_at), row.events, row.articles, row.section
        now[row.id] = Story(row.id, title, last, *facts, None, tuple(linked[row.id]), latest.get(row.id))
    return now if at is None else past.stories_then(connection, now, at)


def cluster_titles(connection: Connection, level: Level, ids: Collection[int]) -> dict[int, str]:
    table = CLUSTERS[level]
    query = select(table.c.id, *articles.c["headline", "language"])
    query = query.join_from(table, articles, articles.c.key == table.c.central)
    rows = connection.execute(query.where(among(connection, table.c.id, ids)))
    return {row.id: without_outlet(row.headline, row.language) for row in rows} | titles(connection, level, ids)


def links_of(connection: Connection, story_id: int) -> list[Link]:
    own = links_by_story(connection, [story_id])[story_id]
    others = stories_by_id(connection, own) if own else {}
    return [
        Link(others[each], row.score, correction_id=row.correction, **json.loads(row.reasons))
        for each, row in own.items()
    ]


def resolve(connection: Connection, level: Level, cluster_id: int) -> int:
    """The cluster's own id, or its heir's if it was merged away."""
    table = CLUSTERS[level]
    query = select(func.coalesce(table.c.merged_into, table.c.id)).where(table.c.id == cluster_id)
    current: int | None = connection.scalar(query) if 0 < cluster_id <= cursors.MAX_INTEGER else None
    if current is None:
        raise NotFoundError(f"there is no {level} {cluster_id}")
    return current


def list_stories(
    connection: Connection,
    sort: Sort,
    filters: Filters,
    keyword: str | None,
    at: int | None,
    limit: int,
    cursor: str | None,
    *,
    entity: int | None = None,
    fold: bool = False,
    total: bool = False,
) -> Page[Story]:
    """With `at`, as the list stood then."""
    conditions = _conditions(connection, filters, keyword, entity, at)
    if sort == "trending":
        page = _trending(connection, filters, conditions, at, limit, cursor, fold)
    else:
        page = _sorted(connection, sort, conditions, at, limit, cursor, fold)
    if not total:
        return page
    counted = [*conditions, *([_unfolded(connection, conditions, stories.c.articles)] if fold else [])]
    return Results(page.items, page.next, connection.execute(select(func.count()).where(*counted)).scalar_one())


def _sorted(
    connection: Connection,
    sort: Sort,
    conditions: list[ColumnElement[bool]],
    at: int | None,
    limit: int,
    cursor: str | None,
    fold: bool,
) -> Page[Story]:
    rank = past.size(at) if sort == "size" else past.recency(at)
    if fold:
        conditions = [*conditions, _unfolded(connection, conditions, rank)]
    rows = _ranked(
        connection, select(rank, stories.c.id).where(*conditions), limit + 1, cursor and cursors.decode(cursor, sort, 2)
    )
    page, following = cursors.cut(rows, limit, sort, lambda row: row)
    found = stories_by_id(connection, [story_id for _, story_id in page], at)
    return Page([found[story_id] for _, story_id in page], following)


def _conditions(
    connection: Connection, filters: Filters, keyword: str | None, entity: int | None, at: int | None
) -> list[ColumnElement[bool]]:
    """A story passes a time range that it overlaps; and local days, a source, keyword or entity by its articles."""
    conditions, published = [stories.c.articles > 0], []
    if at is not None:
        conditions.append(past.begun_by(at))
        published.append(past.published_by(at))
    if filters.dates:
        conditions.append(stories.c.id.in_(select(articles.c.story_id).where(*filters.in_span(), *published)))
    else:
        conditions += [] if filters.since is None else [past.recency(at) >= filters.since]
        conditions += [] if filters.until is None else [stories.c.first_at <= filters.until]
    if filters.language:
        conditions.append(stories.c.language == storable(filters.language))
    if filters.section:
        conditions.append(stories.c.section.in_(sections_meant(filters.section)))
    if filters.source:
        own = Filters(source=filters.source).on_articles()
        conditions.append(exists().where(articles.c.story_id == stories.c.id, *own, *published).correlate(stories))
    if keyword:
        found = matching(connection, all_words(keyword), {}, *filters.on_articles(), *published)
        holding = connection.scalars(found.with_only_columns(articles.c.story_id).distinct())
        conditions.append(among(connection, stories.c.id, holding.all()))
    if entity is not None:
        naming = select(articles.c.story_id).where(articles.c.key.in_(entities.articles_of(entity)), *published)
        conditions.append(stories.c.id.in_(naming.correlate(None)))
    return conditions


def _unfolded(
    connection: Connection, conditions: list[ColumnElement[bool]], *rank: ColumnElement[Any]
) -> ColumnElement[bool]:
    """Of linked stories, only the one that comes first in this order."""

    def ranks(ids: Collection[int]) -> dict[int, tuple[int, ...]]:
        rows = connection.execute(select(*rank, stories.c.id).where(among(connection, stories.c.id, ids)))
        return {row[-1]: tuple(row) for row in rows}

    return ~among(connection, stories.c.id, folded_away(connection, conditions, ranks))


def _ranked(connection: Connection, query: Select[*tuple[Any, ...]], limit: int, after: Any) -> list[tuple[int, ...]]:
    """The query's rows, in descending order of all their columns."""
    columns = query.selected_columns
    if after:
        query = query.where(tuple_(*columns) < tuple_(*(literal(value, BigInteger) for value in after)))
    return [tuple(row) for row in connection.execute(query.order_by(*(each.desc() for each in columns)).limit(limit))]


def _trending(
    connection: Connection,
    filters: Filters,
    conditions: list[ColumnElement[bool]],
    at: int | None,
    limit: int,
    cursor: str | None,
    fold: bool,
) -> Page[Story]:
    """By distinct outlets in the day up to `at`. The stories that had none follow, latest first."""
    asked, after = at, None
    if cursor:
        at, *after = cursors.decode(cursor, "trending", 4)
    elif at is None:
        newest = select(stories.c.recency).where(*conditions).order_by(stories.c.recency.desc()).limit(1)
        # One article dated next century must not become the present.
        at = connection.scalar(newest.where(stories.c.recency.between(UNDATED + 1, int(time.time()) + DAY)))
        at = connection.scalar(newest) if at is None else at
        at = at if at is None or filters.until is None else min(at, filters.until)
    at = UNDATED if at is None else at
    recent = articles.c.published_at.between(max(at - RECENT, UNDATED), at)
    begun, recency = past.begun_by(at), past.recency(asked)
    if fold:
        sources = select(func.count(OUTLET.distinct())).where(articles.c.story_id == stories.c.id, recent)
        heard = sources.correlate(stories).scalar_subquery()
        quiet_since = case((heard > 0, 0), else_=recency)
        conditions = [*conditions, _unfolded(connection, [*conditions, begun], heard, quiet_since)]
    rows: list[tuple[int, ...]] = []
    if not after or after[0]:
        voices = select(articles.c.story_id, OUTLET).where(recent).distinct().subquery()
        counted = select(func.count().label("sources"), voices.c.story_id).group_by(voices.c.story_id).subquery()
        active = select(counted.c.sources, counted.c.story_id)
        if len(conditions) > 1:
            active = active.join(stories, stories.c.id == counted.c.story_id).where(*conditions)
        found = _ranked(connection, active, limit + 1, after and after[::2])
        rows, after = [(sources, 0, story_id) for sources, story_id in found], None
    if len(rows) <= limit:
        spoken_of = exists().where(articles.c.story_id == stories.c.id, recent).correlate(stories)
        quiet = select(recency, stories.c.id).where(*conditions, begun, ~spoken_of)
        rows += [(0, *row) for row in _ranked(connection, quiet, limit + 1 - len(rows), after and after[1:])]
    page, following = cursors.cut(rows, limit, "trending", lambda row: (at, *row))
    known = stories_by_id(connection, [story_id for *_, story_id in page], asked)
    return Page([replace(known[story_id], recent_sources=sources) for sources, _, story_id in page], following)


def volumes(connection: Connection, story_ids: Collection[int], buckets: int) -> dict[int, list[int]]:
    """Each dated story's articles, counted in equal stretches from its first to its last."""
    bucket = (articles.c.published_at - stories.c.first_at) * buckets // (stories.c.last_at - stories.c.first_at + 1)
    inner = (
        select(stories.c.id, bucket.label("bucket"))
        .join(articles, articles.c.story_id == stories.c.id)
        .where(among(connection, stories.c.id, story_ids), articles.c.published_at.is_not(None))
        .subquery()
    )
    counts: dict[int, list[int]] = {}
    for story_id, at, count in connection.execute(select(inner.c.id, inner.c.bucket, func.count()).group_by(*inner.c)):
        counts.setdefault(story_id, [0] * buckets)[int(at)] = count
    return counts

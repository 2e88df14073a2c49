"""Lists of stories: filtered, sorted and in pages, now or as they stood at a moment."""

import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any, Literal

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, and_, case, exists, func, literal, select, tuple_

from matcher.article import DAY
from matcher.search.query import all_words
from matcher.sections.names import listed_section
from storage import entities, lists
from storage.backends.sql import among
from storage.days import Cutoff, published_by, published_in, reach, zone_of
from storage.links import Folding
from storage.lists import Filters
from storage.matches import matching
from storage.schema import UNDATED, articles, stories
from storage.stories import OUTLET, begun_by, stories_by_id
from storage.views import Page, Results, Story

Sort = Literal["trending", "latest", "size"]
RECENT = DAY
_NAMED = 2**20  # the weight of an outlet with a name; the others only break ties, and are not shown as sources


def list_stories(
    connection: Connection,
    sort: Sort | None,
    filters: Filters,
    keyword: str | None,
    at: int | None,
    limit: int,
    cursor: str | None,
    *,
    ids: Sequence[int] | None = None,
    entity: int | None = None,
    folding: Folding | None = None,
    total: bool = False,
) -> Page[Story]:
    """With `at`, as the list stood then. With no `sort`, `ids` keep their order, and other lists are by trending."""
    conditions = _conditions(connection, filters, keyword, entity, at)
    if ids is not None:
        places = {heir: -place for place, heir in enumerate(_heirs(connection, ids))}
        conditions.append(among(connection, stories.c.id, places))
    if ids is not None and sort is None:
        given = case(places, value=stories.c.id, else_=0) if places else stories.c.id + 0
        page = _sorted(connection, "ids", given, conditions, at, limit, cursor, folding)
    elif sort in ("trending", None):
        page = _trending(connection, filters, conditions, at, limit, cursor, folding)
    else:
        rank = size(at) if sort == "size" else recency_at(at)
        page = _sorted(connection, str(sort), rank, conditions, at, limit, cursor, folding)
    if not total:
        return page
    counted = [*conditions, *([folding.unfolded(connection, conditions, stories.c.articles)] if folding else [])]
    return Results(page.items, page.next, connection.execute(select(func.count()).where(*counted)).scalar_one())


def _heirs(connection: Connection, ids: Sequence[int]) -> list[int]:
    """What `resolve` gives for each id that exists, in order and without repeats."""
    query = select(stories.c.id, func.coalesce(stories.c.merged_into, stories.c.id).label("heir"))
    possible = [each for each in ids if 0 < each <= lists.MAX_INTEGER]
    heirs = {row.id: row.heir for row in connection.execute(query.where(among(connection, stories.c.id, possible)))}
    return list(dict.fromkeys(heirs[each] for each in ids if each in heirs))


def _sorted(
    connection: Connection,
    sort: str,
    rank: ColumnElement[int],
    conditions: list[ColumnElement[bool]],
    at: int | None,
    limit: int,
    cursor: str | None,
    folding: Folding | None,
) -> Page[Story]:
    if folding:
        conditions = [*conditions, folding.unfolded(connection, conditions, rank)]
    rows = _ranked(
        connection, select(rank, stories.c.id).where(*conditions), limit + 1, cursor and lists.decode(cursor, sort, 2)
    )
    page, following = lists.cut(rows, limit, sort, lambda row: row)
    return Page(_shown(connection, [story_id for _, story_id in page], at, folding), following)


def size(at: int | None) -> ColumnElement[int]:
    return _then(stories.c.articles, func.count(), at)


def recency_at(at: int | None) -> ColumnElement[int]:
    return _then(stories.c.recency, func.max(articles.c.published_at), at)


def _then(now: ColumnElement[int], aggregate: ColumnElement[int], at: int | None) -> ColumnElement[int]:
    """Only a story that went on afterwards has to be counted."""
    if at is None:
        return now
    counted = select(aggregate).where(articles.c.story_id == stories.c.id, published_by(at)).correlate(stories)
    return case((stories.c.recency <= reach(at)[0], now), else_=counted.scalar_subquery())


def _conditions(
    connection: Connection, filters: Filters, keyword: str | None, entity: int | None, at: int | None
) -> list[ColumnElement[bool]]:
    """A story passes a time range that it overlaps; and local days, a source, keyword or entity by its articles."""
    conditions, published = [stories.c.articles > 0], []
    if at is not None:
        conditions.append(begun_by(at))
        published.append(published_by(at))
    if filters.zone and filters.in_span():
        conditions.append(stories.c.id.in_(select(articles.c.story_id).where(*filters.in_span(), *published)))
    else:
        conditions += [] if filters.since is None else [recency_at(at) >= filters.since]
        conditions += [] if filters.until is None else [stories.c.first_at <= filters.until]
    published += filters.in_span()
    if filters.language:
        conditions.append(stories.c.language.in_(filters.languages))
    if filters.section:
        conditions.append(stories.c.section == (listed_section(filters.section) or ""))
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


def _shown(connection: Connection, ids: list[int], at: int | None, folding: Folding | None) -> list[Story]:
    ids = list(map(folding.shown_for, ids)) if folding else ids
    found = stories_by_id(connection, ids, at)
    return [found[each] for each in ids]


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
    folding: Folding | None,
) -> Page[Story]:
    """By distinct outlets in the day up to `at`. The stories that had none follow, latest first."""
    asked, after, zone = at, None, filters.zone or UTC
    if cursor:
        at, *after = lists.decode(cursor, "trending", 4)
    elif at is None:
        newest = select(stories.c.recency).where(*conditions).order_by(stories.c.recency.desc()).limit(1)
        # One article dated next century must not become the present.
        at = connection.scalar(newest.where(stories.c.recency.between(UNDATED + 1, int(time.time()) + DAY)))
        at = connection.scalar(newest) if at is None else at
        if at is not None and filters.until is not None and at > reach(Cutoff(filters.until, zone))[0]:
            at = filters.until
    # The newest article's own time is no reader's, and must not move a date without a time out of the day.
    at = UNDATED if at is None else Cutoff(at, zone) if at in (asked, filters.until) else at
    recent = and_(*published_in(max(at - RECENT, UNDATED), at, zone_of(at)))
    begun, recency = begun_by(at), recency_at(asked)
    if folding:
        weight = func.count(articles.c.outlet.distinct()) * _NAMED + func.count(OUTLET.distinct())
        sources = select(weight).where(articles.c.story_id == stories.c.id, recent)
        heard = sources.correlate(stories).scalar_subquery()
        quiet_since = case((heard > 0, 0), else_=recency)
        conditions = [*conditions, folding.unfolded(connection, [*conditions, begun], heard, quiet_since)]
    rows: list[tuple[int, ...]] = []
    if not after or after[0]:
        voices = select(articles.c.story_id, articles.c.outlet, OUTLET).where(recent).distinct().subquery()
        weight = func.count(voices.c.outlet) * _NAMED + func.count()
        counted = select(weight.label("sources"), voices.c.story_id).group_by(voices.c.story_id).subquery()
        active = select(counted.c.sources, counted.c.story_id)
        if len(conditions) > 1:
            active = active.join(stories, stories.c.id == counted.c.story_id).where(*conditions)
        found = _ranked(connection, active, limit + 1, after and after[::2])
        rows, after = [(sources, 0, story_id) for sources, story_id in found], None
    if len(rows) <= limit:
        spoken_of = exists().where(articles.c.story_id == stories.c.id, recent).correlate(stories)
        quiet = select(recency, stories.c.id).where(*conditions, begun, ~spoken_of)
        rows += [(0, *row) for row in _ranked(connection, quiet, limit + 1 - len(rows), after and after[1:])]
    page, following = lists.cut(rows, limit, "trending", lambda row: (at, *row))
    shown = _shown(connection, [story_id for *_, story_id in page], asked, folding)
    ranked = [replace(story, recent_sources=row[0] // _NAMED) for story, row in zip(shown, page, strict=True)]
    return Page(ranked, following)

"""Lists of stories, now or as they stood at a moment, under the titles that readers see."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, case, exists, func, literal, select, tuple_

from matcher.article import DAY, Level
from matcher.errors import NotFoundError
from matcher.search.query import all_words
from matcher.sections.names import listed_section
from matcher.text.headlines import bait, best_first, corrected, without_outlet
from storage import entities, lists
from storage.backends.sql import AnyRow, among, storable
from storage.corrections import marks, titles
from storage.links import folded_away, links_by_story
from storage.lists import Filters
from storage.matches import matching
from storage.schema import CLUSTERS, UNDATED, articles, events, stories
from storage.views import Development, Link, Page, Results, Story, moment


def published_by(at: int) -> ColumnElement[bool]:
    return func.coalesce(articles.c.published_at, UNDATED) <= at


def begun_by(at: int) -> ColumnElement[bool]:
    return func.coalesce(stories.c.first_at, UNDATED) <= at


def size(at: int | None) -> ColumnElement[int]:
    return _then(stories.c.articles, func.count(), at)


def recency_at(at: int | None) -> ColumnElement[int]:
    return _then(stories.c.recency, func.max(articles.c.published_at), at)


def _then(now: ColumnElement[int], aggregate: ColumnElement[int], at: int | None) -> ColumnElement[int]:
    """Only a story that went on afterwards has to be counted."""
    if at is None:
        return now
    counted = select(aggregate).where(articles.c.story_id == stories.c.id, published_by(at)).correlate(stories)
    return case((stories.c.recency <= at, now), else_=counted.scalar_subquery())


def stories_then(connection: Connection, now: Mapping[int, Story], at: int) -> dict[int, Story]:
    """One that had not begun is left out, and one that had ended is as it is now."""
    linked = {each for story in now.values() for each in story.linked_story_ids}
    query = select(stories.c.id, stories.c.recency).where(among(connection, stories.c.id, {*now, *linked}))
    begun = {row.id: row.recency for row in connection.execute(query.where(begun_by(at)))}
    members = _members(connection, [each for each in now if begun.get(each, at) > at], at)
    given, found = titles(connection, "story", members, made_by=at), {}
    for story in (story for story in now.values() if story.id in begun):
        found[story.id] = replace(story, linked_story_ids=tuple(filter(begun.__contains__, story.linked_story_ids)))
        if rows := members.get(story.id):
            found[story.id] = replace(
                found[story.id],
                title=given.get(story.id) or _central(rows),
                latest_title=without_outlet(_originals(rows)[-1].headline, story.language),
                latest_development=_development(rows),
                last_at=moment(rows[-1].published_at),
                event_count=len({row.event_id for row in rows}),
                article_count=len(rows),
            )
    return found


def _members(connection: Connection, ids: Collection[int], at: int) -> dict[int, list[AnyRow]]:
    """In order of time, the undated first."""
    facts = (articles.c[name] for name in ("event_id", "headline", "published_at", "duplicate_of", "language"))
    query = select(articles.c.story_id.label("cluster"), *facts)
    query = query.where(among(connection, articles.c.story_id, ids), published_by(at))
    members = defaultdict(list)
    for row in connection.execute(query.order_by(articles.c.published_at.nulls_first(), articles.c.key)):
        members[row.cluster].append(row)
    return members


def _originals(rows: Sequence[AnyRow]) -> Sequence[AnyRow]:
    """A repost may be dated before the article that arrived first."""
    return [row for row in rows if row.duplicate_of is None] or rows


def _development(rows: Sequence[AnyRow]) -> Development | None:
    """The last event to begin, if it is not the only one."""
    *earlier, last = dict.fromkeys(row.event_id for row in rows)
    own = [row for row in rows if row.event_id == last]
    return Development(last, _central(own), moment(own[0].published_at)) if earlier else None


def _central(rows: Sequence[AnyRow]) -> str:
    """The most central headline of the largest event."""
    originals = _originals(rows)
    [(event, _)] = Counter(row.event_id for row in originals).most_common(1)
    headlines = [without_outlet(row.headline, row.language) for row in originals if row.event_id == event]
    return _corrected(headlines[best_first(headlines)[0]], [row.headline for row in originals], originals[0].language)


_HEADLINES_COMPARED = 40
_CORRECTED_WITHIN = 3 * DAY
_ORIGINAL = articles.c.duplicate_of.is_(None)
_LATELY = case((events.c.first_at > stories.c.last_at - DAY, events.c.originals), else_=0)
_ORDER = _LATELY.desc(), events.c.first_at.desc().nulls_last(), events.c.id.desc()
_RANKED_EVENTS = (
    select(*events.c["id", "story_id", "language", "central", "first_at"])
    .add_columns(func.row_number().over(partition_by=events.c.story_id, order_by=_ORDER).label("place"))
    .join_from(events, stories, stories.c.id == events.c.story_id)
    .where(events.c.articles > 0)
)


def title_among(central: str, others: Sequence[str], language: str) -> str:
    """The central article's headline, unless that is bait or comment and another is plainer."""
    title = without_outlet(central, language)
    if bait(title) and others:
        headlines = [without_outlet(each, language) for each in others[:_HEADLINES_COMPARED]]
        return min(title, headlines[best_first(headlines)[0]], key=bait)
    return title


def story_titles(connection: Connection, rows: Sequence[AnyRow]) -> dict[int, str]:
    """Each row has its central article's headline and event. The headlines of that event are looked at first."""
    around = _headlines_around(connection, [row.central for row in rows if row.articles > 1])
    doubtful = {row.id: row.event_id for row in rows if row.articles > 1 and bait(row.title)}
    others = defaultdict(list)
    if doubtful:
        order = case((among(connection, articles.c.event_id, doubtful.values()), 0), else_=1), articles.c.key
        place = func.row_number().over(partition_by=articles.c.story_id, order_by=order).label("place")
        own = select(articles.c.story_id, articles.c.headline, place)
        ranked = own.where(among(connection, articles.c.story_id, doubtful), _ORIGINAL).subquery()
        first = select(ranked).where(ranked.c.place <= _HEADLINES_COMPARED).order_by(ranked.c.place)
        for story_id, headline, _ in connection.execute(first):
            others[story_id].append(headline)
    return {
        row.id: _corrected(title_among(row.title, others[row.id], row.language), around[row.central], row.language)
        for row in rows
    }


def _headlines_around(connection: Connection, keys: Collection[int]) -> defaultdict[int, list[str]]:
    """By each article's key, those of its story's originals from the same days, in order of time."""
    found = defaultdict(list)
    if keys:
        own, when = _CENTRAL.c.published_at, articles.c.published_at
        near = when.between(own - _CORRECTED_WITHIN, own + _CORRECTED_WITHIN) | when.is_(None)
        query = select(_CENTRAL.c.key, articles.c.headline).where(among(connection, _CENTRAL.c.key, keys), _ORIGINAL)
        query = query.join_from(_CENTRAL, articles, (articles.c.story_id == _CENTRAL.c.story_id) & near)
        for key, headline in connection.execute(query.order_by(when.nulls_first(), articles.c.key)):
            found[key].append(headline)
    return found


def _corrected(title: str, headlines: Sequence[str], language: str) -> str:
    found = corrected(title, headlines)
    return title if found == title else without_outlet(found, language)


def developments(connection: Connection, story_ids: Collection[int]) -> dict[int, Development]:
    """Of each story, the most reported event that began in its last day; or else the last to begin."""
    if not story_ids:
        return {}
    marked = marks(connection)
    hidden = among(connection, events.c.id, [each for each, own in marked.items() if own.hidden])
    ranked = _RANKED_EVENTS.where(among(connection, events.c.story_id, story_ids), ~hidden).subquery()
    latest = connection.execute(select(ranked).where(ranked.c.place == 1)).all()
    ids, headlines = [row.id for row in latest], defaultdict[int, dict[int, str]](dict)
    members = select(*articles.c["event_id", "key", "headline"]).where(among(connection, articles.c.event_id, ids))
    for event_id, key, headline in connection.execute(members.order_by(articles.c.published_at, articles.c.key)):
        headlines[event_id][key] = headline
    given, found = titles(connection, "event", ids), {}
    for row in latest:
        lead = marked[row.id].lead if row.id in marked else None
        title = given.get(row.id) or event_title(headlines[row.id], row.central, lead, row.language)
        found[row.story_id] = Development(row.id, title, moment(row.first_at))
    return found


def event_title(headlines: dict[int, str], central: int, lead: int | None, language: str) -> str:
    """`headlines` are by key, and `lead` is the article that an editor chose."""
    if lead is not None and lead in headlines:
        return without_outlet(headlines[lead], language)
    distinct = list(dict.fromkeys(headlines.values()))
    return _corrected(title_among(headlines[central], distinct, language), distinct, language)


Sort = Literal["trending", "latest", "size"]
RECENT = DAY
# An original with no source or URL is its own outlet, and its reposts are the same one.
OUTLET = func.coalesce(articles.c.outlet, -func.coalesce(articles.c.duplicate_of, articles.c.key))
_CENTRAL, _LATEST = articles.alias(), articles.alias()
_STORIES = (
    select(*(stories.c[name] for name in ("id", "language", "first_at", "last_at", "events", "articles", "section")))
    .add_columns(stories.c.central)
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
    return now if at is None else stories_then(connection, now, at)


def cluster_titles(connection: Connection, level: Level, ids: Collection[int]) -> dict[int, str]:
    table = CLUSTERS[level]
    query = select(table.c.id, *articles.c["headline", "language", "key"])
    query = query.join_from(table, articles, articles.c.key == table.c.central)
    rows = connection.execute(query.where(among(connection, table.c.id, ids))).all()
    around = _headlines_around(connection, {row.key for row in rows})
    return {
        row.id: _corrected(without_outlet(row.headline, row.language), around[row.key], row.language) for row in rows
    } | titles(connection, level, ids)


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
    current: int | None = connection.scalar(query) if 0 < cluster_id <= lists.MAX_INTEGER else None
    if current is None:
        raise NotFoundError("there is no {level} {cluster_id}", level=level, cluster_id=cluster_id)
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
    rank = size(at) if sort == "size" else recency_at(at)
    if fold:
        conditions = [*conditions, _unfolded(connection, conditions, rank)]
    rows = _ranked(
        connection, select(rank, stories.c.id).where(*conditions), limit + 1, cursor and lists.decode(cursor, sort, 2)
    )
    page, following = lists.cut(rows, limit, sort, lambda row: row)
    found = stories_by_id(connection, [story_id for _, story_id in page], at)
    return Page([found[story_id] for _, story_id in page], following)


def _conditions(
    connection: Connection, filters: Filters, keyword: str | None, entity: int | None, at: int | None
) -> list[ColumnElement[bool]]:
    """A story passes a time range that it overlaps; and local days, a source, keyword or entity by its articles."""
    conditions, published = [stories.c.articles > 0], []
    if at is not None:
        conditions.append(begun_by(at))
        published.append(published_by(at))
    if filters.dates:
        conditions.append(stories.c.id.in_(select(articles.c.story_id).where(*filters.in_span(), *published)))
    else:
        conditions += [] if filters.since is None else [recency_at(at) >= filters.since]
        conditions += [] if filters.until is None else [stories.c.first_at <= filters.until]
    if filters.language:
        conditions.append(stories.c.language == storable(filters.language))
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
        at, *after = lists.decode(cursor, "trending", 4)
    elif at is None:
        newest = select(stories.c.recency).where(*conditions).order_by(stories.c.recency.desc()).limit(1)
        # One article dated next century must not become the present.
        at = connection.scalar(newest.where(stories.c.recency.between(UNDATED + 1, int(time.time()) + DAY)))
        at = connection.scalar(newest) if at is None else at
        at = at if at is None or filters.until is None else min(at, filters.until)
    at = UNDATED if at is None else at
    recent = articles.c.published_at.between(max(at - RECENT, UNDATED), at)
    begun, recency = begun_by(at), recency_at(asked)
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
    page, following = lists.cut(rows, limit, "trending", lambda row: (at, *row))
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

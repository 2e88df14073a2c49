"""Lists of stories, now or as they stood at a moment, under the titles that readers see."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from datetime import UTC
from typing import Any, Literal

from sqlalchemy import BigInteger, ColumnElement, Connection, Select, and_, case, exists, func, literal, select, tuple_

from matcher.article import DAY, Level
from matcher.errors import NotFoundError
from matcher.search.query import all_words
from matcher.sections.names import listed_section
from matcher.text.headlines import bait, best_first, corrected, without_outlet
from storage import entities, lists
from storage.backends.sql import AnyRow, among
from storage.corrections import Marks, last_titles, marks, titles
from storage.days import Cutoff, published_in, reach, zone_of
from storage.days import published_by as published_by
from storage.links import Folding, links_by_story
from storage.lists import Filters
from storage.matches import matching
from storage.schema import CLUSTERS, UNDATED, articles, events, stories
from storage.starts import EVENTS, from_start, started, time_of, without_strays
from storage.views import Development, Link, Page, Results, Story, moment


def begun_by(at: int) -> ColumnElement[bool]:
    first, (surely, at_most) = func.coalesce(stories.c.first_at, UNDATED), reach(at)
    if surely == at_most:
        return first <= surely
    reported = exists().where(articles.c.story_id == stories.c.id, *published_in(None, at, zone_of(at)))
    return (first <= surely) | ((first <= at_most) & reported.correlate(stories))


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


def stories_then(connection: Connection, now: Mapping[int, Story], at: int) -> dict[int, Story]:
    """One that had not begun is left out, and one that had ended is as it is now."""
    linked = {each for story in now.values() for each in story.linked_story_ids}
    query = select(stories.c.id, stories.c.recency).where(among(connection, stories.c.id, {*now, *linked}))
    begun = {row.id: row.recency for row in connection.execute(query.where(begun_by(at)))}
    members = _members(connection, [each for each in now if begun.get(each, UNDATED) > reach(at)[0]], at)
    given, found = titles(connection, "story", members, made_by=at), {}
    for story in (story for story in now.values() if story.id in begun):
        found[story.id] = replace(story, linked_story_ids=tuple(filter(begun.__contains__, story.linked_story_ids)))
        if rows := members.get(story.id):
            reports = without_strays(rows)
            found[story.id] = replace(
                found[story.id],
                title=given.get(story.id) or _central(rows),
                latest_title=without_outlet(_originals(rows)[-1].headline, story.language),
                latest_development=_development(reports),
                first_at=next((moment(time_of(row)) for row in reports if row.published_at is not None), None),
                last_at=moment(time_of(rows[-1])),
                event_count=len({row.event_id for row in rows}),
                article_count=len(rows),
            )
    return found


def _members(connection: Connection, ids: Collection[int], at: int) -> dict[int, list[AnyRow]]:
    """In order of time, the undated first."""
    facts = articles.c["key", "event_id", "headline", "published_at", "date_only", "duplicate_of", "language"]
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
    return Development(last, _central(own), moment(time_of(own[0]))) if earlier else None


def _central(rows: Sequence[AnyRow]) -> str:
    """The most central headline of the largest event."""
    originals = _originals(rows)
    [(event, _)] = Counter(row.event_id for row in originals).most_common(1)
    headlines = [without_outlet(row.headline, row.language) for row in originals if row.event_id == event]
    return _corrected(headlines[best_first(headlines)[0]], [row.headline for row in originals], originals[0].language)


_HEADLINES_COMPARED = 40
_CORRECTED_WITHIN = 3 * DAY
_ORIGINAL = articles.c.duplicate_of.is_(None)


def title_among(central: str, others: Sequence[str], language: str) -> str:
    """The central article's headline, unless that is bait or comment and another is plainer."""
    title = without_outlet(central, language)
    if bait(title) and others:
        headlines = [without_outlet(each, language) for each in others[:_HEADLINES_COMPARED]]
        return min(title, headlines[best_first(headlines)[0]], key=bait)
    return title


def story_titles(connection: Connection, rows: Sequence[AnyRow]) -> dict[int, str]:
    """Each row has its central article's headline, event and story. The headlines of that event are looked at first."""
    around = _headlines_around(connection, [row.central for row in rows if row.articles != 1])
    doubtful = {row.story_id: row.event_id for row in rows if row.articles != 1 and bait(row.title)}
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
        row.id: _corrected(
            title_among(row.title, others[row.story_id], row.language), around[row.central], row.language
        )
        for row in rows
    }


def _headlines_around(connection: Connection, keys: Collection[int]) -> defaultdict[int, list[str]]:
    """By each article's key, those of its story's originals from the same days and from its last, in order of time."""
    found = defaultdict(list)
    if keys:
        own, when = _CENTRAL.c.published_at, articles.c.published_at
        near = when.between(own - _CORRECTED_WITHIN, own + _CORRECTED_WITHIN) | when.is_(None)
        last = select(stories.c.last_at).where(stories.c.id == _CENTRAL.c.story_id).correlate(_CENTRAL)
        near |= when >= last.scalar_subquery() - _CORRECTED_WITHIN
        query = select(_CENTRAL.c.key, articles.c.headline).where(among(connection, _CENTRAL.c.key, keys), _ORIGINAL)
        query = query.join_from(_CENTRAL, articles, (articles.c.story_id == _CENTRAL.c.story_id) & near)
        for key, headline in connection.execute(query.order_by(when.nulls_first(), articles.c.key)):
            found[key].append(headline)
    return found


def _corrected(title: str, headlines: Sequence[str], language: str) -> str:
    found = corrected(title, headlines)
    return title if found == title else without_outlet(found, language)


def _events_by_story(connection: Connection, story_ids: Collection[int]) -> defaultdict[int, list[AnyRow]]:
    found = defaultdict(list)
    for row in started(
        connection, EVENTS.where(among(connection, events.c.story_id, story_ids), events.c.articles > 0)
    ):
        found[row.story_id].append(row)
    return found


def _span(own_events: Sequence[AnyRow]) -> tuple[int | None, int | None]:
    """A story begins when its first event does."""
    dated = [row for row in own_events if row.first_at is not None]
    return min((row.first_at for row in dated), default=None), max((row.last_at for row in dated), default=None)


def _latest(own_events: Sequence[AnyRow], hidden: Collection[int]) -> AnyRow | None:
    """The most reported event that began in the story's last day; or else the last to be reported."""
    last_day = (_span(own_events)[1] or 0) - DAY

    def merit(row: AnyRow) -> tuple[int, int, int]:
        if row.first_at is None:
            return 0, UNDATED, row.id
        return (row.originals, row.first_at, row.id) if row.first_at > last_day else (0, row.last_at, row.id)

    return max((row for row in own_events if row.id not in hidden), key=merit, default=None)


def _developments(connection: Connection, by_story: Mapping[int, Sequence[AnyRow]]) -> dict[int, Development]:
    """Of each story with several events."""
    if not (several := [own for own in by_story.values() if len(own) > 1]):
        return {}
    marked = marks(connection)
    hidden = {each for each, own in marked.items() if own.hidden}
    latest = [row for own in several if (row := _latest(own, hidden))]
    named = _event_titles(connection, latest, marked) | titles(connection, "event", [row.id for row in latest])
    return {row.story_id: Development(row.id, named[row.id], moment(row.first_at)) for row in latest}


def _event_titles(connection: Connection, rows: Sequence[AnyRow], marked: Mapping[int, Marks]) -> dict[int, str]:
    """By each row's id, from the event that now holds its central article, read in the order that timelines do."""
    query = select(_CENTRAL.c.key.label("central"), *articles.c["key", "headline", "published_at", "date_only"])
    query = query.join_from(_CENTRAL, articles, articles.c.event_id == _CENTRAL.c.event_id)
    query = query.where(among(connection, _CENTRAL.c.key, {row.central for row in rows}))
    members = defaultdict(list)
    for each in connection.execute(query.order_by(articles.c.published_at.nulls_last(), articles.c.key)):
        members[each.central].append(each)
    return {
        row.id: event_title(
            {each.key: each.headline for each in from_start(own)},
            row.central,
            marked.get(row.id, Marks()).lead,
            row.language,
        )
        for row in rows
        if (own := members[row.central])
    }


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
_NAMED = 2**20  # the weight of an outlet with a name; the others only break ties, and are not shown as sources
_CENTRAL, _LATEST = articles.alias(), articles.alias()
_STORIES = (
    select(*(stories.c[name] for name in ("id", "language", "events", "articles", "section")))
    .add_columns(stories.c.central, _CENTRAL.c.story_id)
    .add_columns(_CENTRAL.c.headline.label("title"), _CENTRAL.c.event_id, _LATEST.c.headline.label("latest_title"))
    .outerjoin(_CENTRAL, _CENTRAL.c.key == stories.c.central)
    .outerjoin(_LATEST, _LATEST.c.key == stories.c.latest)
)


def stories_by_id(connection: Connection, ids: Collection[int], at: int | None = None) -> dict[int, Story]:
    """As they are, or as they stood at a moment."""
    rows = connection.execute(_STORIES.where(among(connection, stories.c.id, ids))).all()
    named = story_titles(connection, [row for row in rows if row.articles]) | titles(connection, "story", ids)
    own_events = _events_by_story(connection, ids)
    latest = _developments(connection, own_events)
    linked, now = links_by_story(connection, ids), {}
    for row in rows:
        title, last = (named[row.id], without_outlet(row.latest_title, row.language)) if row.articles else ("", "")
        start, end = _span(own_events[row.id])
        facts = row.language, moment(start), moment(end), row.events, row.articles, row.section
        now[row.id] = Story(row.id, title, last, *facts, None, tuple(linked[row.id]), latest.get(row.id))
    return now if at is None else stories_then(connection, now, at)


def cluster_titles(connection: Connection, level: Level, ids: Collection[int]) -> dict[int, str]:
    """The titles that pages show. A cluster that was merged away is named as it last was."""
    if level == "event":
        rows = connection.execute(EVENTS.where(among(connection, events.c.id, ids))).all()
        found = _event_titles(connection, rows, marks(connection))
    else:
        rows = connection.execute(_STORIES.where(among(connection, stories.c.id, ids))).all()
        found = story_titles(connection, [row for row in rows if row.articles])
        for row in rows:
            if not row.articles and row.title is not None:  # one at a time, since several may be in one story now
                found |= story_titles(connection, [row])
    gone = [row.id for row in rows if not row.articles]
    return found | (last_titles(connection, level, gone) if gone else {}) | titles(connection, level, ids)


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


def volumes(connection: Connection, story_ids: Collection[int], buckets: int) -> dict[int, list[int]]:
    """Each dated story's articles, counted in equal stretches from its start to its last. Strays are in the first."""
    starts = {each: _span(own)[0] for each, own in _events_by_story(connection, story_ids).items()}
    known = {each: literal(int(at), BigInteger) for each, at in starts.items() if at is not None}
    if not known:
        return {}
    start = case(known, value=stories.c.id)
    bucket = (articles.c.published_at - start) * buckets // (stories.c.last_at - start + 1)
    inner = (
        select(stories.c.id, bucket.label("bucket"))
        .join(articles, articles.c.story_id == stories.c.id)
        .where(among(connection, stories.c.id, story_ids), articles.c.published_at.is_not(None))
        .subquery()
    )
    counts: dict[int, list[int]] = {}
    for story_id, at, count in connection.execute(select(inner.c.id, inner.c.bucket, func.count()).group_by(*inner.c)):
        counts.setdefault(story_id, [0] * buckets)[max(0, int(at))] += count
    return counts

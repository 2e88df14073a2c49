"""Stories by their ids, now or as they stood at a moment."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import BigInteger, ColumnElement, Connection, case, exists, func, literal, select

from matcher.article import DAY, Level
from matcher.errors import NotFoundError
from matcher.text.headlines import best_first, without_outlet
from storage import lists
from storage.backends.sql import AnyRow, among
from storage.corrections import marks, titles
from storage.days import published_by, published_in, reach, zone_of
from storage.links import links_by_story
from storage.schema import CLUSTERS, UNDATED, articles, events, stories
from storage.starts import EVENTS, started, time_of, without_strays
from storage.titles import STORIES, corrected_title, event_titles, story_titles
from storage.views import Development, Link, Story, moment

# An original with no source or URL is its own outlet, and its reposts are the same one.
OUTLET = func.coalesce(articles.c.outlet, -func.coalesce(articles.c.duplicate_of, articles.c.key))


def stories_by_id(connection: Connection, ids: Collection[int], at: int | None = None) -> dict[int, Story]:
    """As they are, or as they stood at a moment."""
    rows = connection.execute(STORIES.where(among(connection, stories.c.id, ids))).all()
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


def begun_by(at: int) -> ColumnElement[bool]:
    first, (surely, at_most) = func.coalesce(stories.c.first_at, UNDATED), reach(at)
    if surely == at_most:
        return first <= surely
    reported = exists().where(articles.c.story_id == stories.c.id, *published_in(None, at, zone_of(at)))
    return (first <= surely) | ((first <= at_most) & reported.correlate(stories))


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
    return corrected_title(
        headlines[best_first(headlines)[0]], [row.headline for row in originals], originals[0].language
    )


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
    named = event_titles(connection, latest, marked) | titles(connection, "event", [row.id for row in latest])
    return {row.story_id: Development(row.id, named[row.id], moment(row.first_at)) for row in latest}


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

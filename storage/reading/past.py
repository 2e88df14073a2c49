"""Clusters as they stood at a moment, from the articles published up to then. An undated article always counts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, case, func, select

from matcher.text.headlines import best_first, without_outlet
from storage.backends.sql import AnyRow, among
from storage.reading.corrections import titles
from storage.reading.views import Development, Story, moment
from storage.schema import UNDATED, articles, stories


def published_by(at: int) -> ColumnElement[bool]:
    return func.coalesce(articles.c.published_at, UNDATED) <= at


def begun_by(at: int) -> ColumnElement[bool]:
    return func.coalesce(stories.c.first_at, UNDATED) <= at


def size(at: int | None) -> ColumnElement[int]:
    return _then(stories.c.articles, func.count(), at)


def recency(at: int | None) -> ColumnElement[int]:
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
    return headlines[best_first(headlines)[0]]

"""Clusters as they stood at a moment, from the articles published up to then. An undated article always counts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, Connection, case, func, select

from matcher.article import Level
from matcher.text.search_terms import lookup_of
from storage.backends.sql import AnyRow, among
from storage.reading.corrections import titles
from storage.reading.views import Story, moment
from storage.schema import MEMBERSHIP, UNDATED, articles, stories

_HEADLINES_COMPARED = 100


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


def central_headlines(connection: Connection, level: Level, ids: Collection[int], at: int) -> dict[int, str]:
    """A title for each cluster that had begun. Later articles have no say in it, nor have later editors."""
    found = {each: _central(rows) for each, rows in _members(connection, level, ids, at).items()}
    return found | titles(connection, level, found, made_by=at)


def stories_then(connection: Connection, now: Mapping[int, Story], at: int) -> dict[int, Story]:
    """One that had not begun is left out, and one that had ended is as it is now."""
    linked = {each for story in now.values() for each in story.linked_story_ids}
    query = select(stories.c.id, stories.c.recency).where(among(connection, stories.c.id, {*now, *linked}))
    begun = {row.id: row.recency for row in connection.execute(query.where(begun_by(at)))}
    members = _members(connection, "story", [each for each in now if begun.get(each, at) > at], at)
    given, found = titles(connection, "story", members, made_by=at), {}
    for story in (story for story in now.values() if story.id in begun):
        found[story.id] = replace(story, linked_story_ids=tuple(filter(begun.__contains__, story.linked_story_ids)))
        if rows := members.get(story.id):
            found[story.id] = replace(
                found[story.id],
                title=given.get(story.id) or _central(rows),
                latest_title=_originals(rows)[-1].headline,
                last_at=moment(rows[-1].published_at),
                event_count=len({row.event_id for row in rows}),
                article_count=len(rows),
            )
    return found


def _members(connection: Connection, level: Level, ids: Collection[int], at: int) -> dict[int, list[AnyRow]]:
    """In order of time, the undated first."""
    facts = (articles.c[name] for name in ("event_id", "headline", "published_at", "duplicate_of"))
    query = select(MEMBERSHIP[level].label("cluster"), *facts)
    query = query.where(among(connection, MEMBERSHIP[level], ids), published_by(at))
    members = defaultdict(list)
    for row in connection.execute(query.order_by(articles.c.published_at.nulls_first(), articles.c.key)):
        members[row.cluster].append(row)
    return members


def _originals(rows: Sequence[AnyRow]) -> Sequence[AnyRow]:
    """A repost may be dated before the article that arrived first."""
    return [row for row in rows if row.duplicate_of is None] or rows


def _central(rows: Sequence[AnyRow]) -> str:
    """The most central headline of the largest event."""
    originals = _originals(rows)
    [(event, _)] = Counter(row.event_id for row in originals).most_common(1)
    return str(by_centrality([row for row in originals if row.event_id == event])[0].headline)


def by_centrality(rows: Sequence[AnyRow]) -> list[AnyRow]:
    """The first hundred, starting with the headline that has most in common with the others."""
    terms = {row.headline: lookup_of(row.headline).terms for row in rows[:_HEADLINES_COMPARED]}
    uses = Counter(term for own in terms.values() for term in own)
    shared = {headline: sum(uses[term] - 1 for term in own) / (1 + len(own)) ** 0.5 for headline, own in terms.items()}
    return sorted(rows[:_HEADLINES_COMPARED], key=lambda row: -shared[row.headline])

"""The rows that the review queue is worked out from."""

from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import Connection, or_, select

from storage.backends.sql import AnyRow, among
from storage.schema import UNDATED, articles, stories
from storage.views import ArticleSummary, Development, Story


@dataclass(frozen=True, slots=True)
class Doubt:
    """One story or event that may be two, or two that may be one."""

    id: str  # give it to `settle`; it also holds the revision of the corrections at which it was asked
    kind: str  # split or merge, of stories; split_event or merge_events
    gain: float  # the queue's order
    stories: list[Story]  # the one to split, the two to merge, or those that the events are in
    article_count: int
    links: int  # the pairs of articles across the two sides that the model takes for one story, or for one event
    staying: list[Development] = field(default_factory=list)  # each side's events, but for a merge of stories
    leaving: list[Development] = field(default_factory=list)
    staying_articles: list[ArticleSummary] = field(default_factory=list)  # each side's originals, of events only
    leaving_articles: list[ArticleSummary] = field(default_factory=list)


def latest_originals(connection: Connection, active_since: int, limit: int) -> list[AnyRow]:
    """Of the stories with news since then, in order of key. A pruned article has lost its scores, and is left out."""
    active = select(stories.c.id).where(or_(stories.c.recency >= active_since, stories.c.recency == UNDATED))
    query = select(*articles.c["key", "event_id", "story_id", "published_at"])
    query = query.where(articles.c.story_id.in_(active), articles.c.duplicate_of.is_(None), ~articles.c.pruned)
    return list(connection.execute(query.order_by(articles.c.key.desc()).limit(limit)))[::-1]


def identities(connection: Connection, keys: Collection[int]) -> list[AnyRow]:
    query = select(*articles.c["namespace", "id"]).where(among(connection, articles.c.key, keys))
    return list(connection.execute(query.order_by(articles.c.key)))

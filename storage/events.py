"""The rows that a timeline is made of. The number of statements does not depend on the story."""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import Connection, Select, func, select

from matcher.text.profile import MAX_TEXT_CHARS
from storage.backends.sql import AnyRow, among
from storage.export import SUMMARY
from storage.schema import articles, contents, events
from storage.starts import EVENTS, from_start, in_time, started
from storage.stories import OUTLET


def event_row(connection: Connection, event_id: int) -> AnyRow:
    return started(connection, EVENTS.where(events.c.id == event_id))[0]


def events_of(connection: Connection, story_id: int) -> list[AnyRow]:
    """In order of time, the undated last."""
    rows = started(connection, EVENTS.where(events.c.story_id == story_id, events.c.articles > 0))
    return sorted(rows, key=in_time)


def events_holding(connection: Connection, found: Select[int]) -> list[AnyRow]:
    own = found.with_only_columns(articles.c.event_id).distinct().subquery()
    return started(connection, EVENTS.join_from(events, own, own.c.event_id == events.c.id))


def members_of(connection: Connection, event_ids: Collection[int]) -> dict[int, list[AnyRow]]:
    """Each event's articles in order of time, but with any strays last."""
    rows = connection.execute(
        select(
            *SUMMARY,
            articles.c.key,
            articles.c.event_id,
            articles.c.duplicate_of,
            articles.c.pruned,
            articles.c.listed_section,
            OUTLET.label("outlet"),
        )
        .where(among(connection, articles.c.event_id, event_ids))
        .order_by(articles.c.published_at.nulls_last(), articles.c.key)
    )
    members = defaultdict(list)
    for row in rows:
        members[row.event_id].append(row)
    return defaultdict(list, {event: from_start(own) for event, own in members.items()})


def texts_of(connection: Connection, keys: Collection[int]) -> dict[int, AnyRow]:
    text = func.substr(contents.c.text, 1, MAX_TEXT_CHARS).label("text")
    query = select(contents.c.key, contents.c.title, text, contents.c.profile)
    return {row.key: row for row in connection.execute(query.where(among(connection, contents.c.key, keys)))}

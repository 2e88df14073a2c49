"""Lists of stories, and timelines."""

from collections import defaultdict
from typing import Literal

from sqlalchemy import Connection, func, select, tuple_

from matcher.article import Level
from matcher.errors import NotFoundError
from storage.reading import cursors
from storage.reading.articles import SUMMARY, summary_fields
from storage.reading.views import ArticleSummary, Event, Original, Page, Story, Timeline, moment
from storage.schema import CLUSTERS, articles, events, stories
from storage.sql import AnyRow

Sort = Literal["latest", "size"]
_UNDATED = -(2**62)
_STORIES = select(
    *(stories.c[name] for name in ("id", "language", "first_at", "last_at", "events", "articles")), articles.c.headline
).join(articles, articles.c.key == stories.c.central)


def _story(row: AnyRow) -> Story:
    title = row.headline if row.articles else ""
    return Story(row.id, title, row.language, moment(row.first_at), moment(row.last_at), row.events, row.articles)


def list_stories(
    connection: Connection, sort: Sort, language: str | None, limit: int, cursor: str | None
) -> Page[Story]:
    rank = stories.c.articles if sort == "size" else func.coalesce(stories.c.last_at, _UNDATED)
    query = _STORIES.add_columns(rank.label("rank")).where(stories.c.articles > 0)
    if language:
        query = query.where(stories.c.language == language)
    if cursor:
        query = query.where(tuple_(rank, stories.c.id) < tuple(cursors.decode(cursor, sort, 2)))
    rows = connection.execute(query.order_by(rank.desc(), stories.c.id.desc()).limit(limit + 1)).all()
    page, following = cursors.cut(rows, limit, sort, lambda row: (row.rank, row.id))
    return Page([_story(row) for row in page], following)


def resolve(connection: Connection, level: Level, cluster_id: int) -> int:
    """The cluster's own id, or its heir's if it was merged away."""
    table = CLUSTERS[level]
    query = select(func.coalesce(table.c.merged_into, table.c.id)).where(table.c.id == cluster_id)
    current: int | None = connection.scalar(query) if 0 < cluster_id <= cursors.MAX_INTEGER else None
    if current is None:
        raise NotFoundError(f"there is no {level} {cluster_id}")
    return current


def timeline(connection: Connection, story_id: int) -> Timeline:
    story_id = resolve(connection, "story", story_id)
    story = _story(connection.execute(_STORIES.where(stories.c.id == story_id)).one())
    members = connection.execute(
        select(*SUMMARY, articles.c.key, articles.c.event_id, articles.c.duplicate_of)
        .where(articles.c.story_id == story_id)
        .order_by(articles.c.published_at.nulls_last(), articles.c.key)
    ).all()
    reposts: dict[int, list[ArticleSummary]] = defaultdict(list)
    originals = defaultdict(list)
    for row in members:
        if row.duplicate_of is None:
            originals[row.event_id].append(Original(*summary_fields(row), reposts[row.key]))
        else:
            reposts[row.duplicate_of].append(ArticleSummary(*summary_fields(row)))
    headlines = {row.key: row.headline for row in members}
    rows = connection.execute(
        select(events.c.id, events.c.central, events.c.first_at, events.c.last_at, events.c.articles)
        .where(events.c.story_id == story_id, events.c.articles > 0)
        .order_by(events.c.first_at.nulls_last(), events.c.id)
    )
    return Timeline(
        story,
        [
            Event(event, story_id, headlines[central], moment(first), moment(last), count, originals[event])
            for event, central, first, last, count in rows
        ],
    )

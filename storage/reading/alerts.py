"""The rows that alerts are made of."""

from collections import defaultdict, namedtuple
from collections.abc import Collection, Sequence
from typing import cast

from sqlalchemy import Connection, LargeBinary, and_, exists, func, literal, select, true, tuple_

from matcher.search.tree import Node
from matcher.text.digests import reads_as_digest
from matcher.text.profile import NO_DIGEST
from storage.backends.sql import AnyRow, among
from storage.reading import cursors
from storage.reading.articles import SUMMARY
from storage.reading.matches import Named, matching
from storage.schema import alert_articles, alerts, articles, contents, events

# What a watch of each grain tells of once, under the grain's name.
UNITS = {
    "story": articles.c.story_id.label("story"),
    "event": articles.c.event_id.label("event"),
    "article": func.coalesce(articles.c.duplicate_of, articles.c.key).label("article"),
}
TIME = func.coalesce(articles.c.published_at, articles.c.ingested_at)  # an undated article is as old as its arrival
REPORT = (
    *SUMMARY,
    *articles.c["key", "duplicate_of", "language", "arrival", "pruned"],
    *UNITS.values(),
    TIME.label("time"),
)
# A day has thousands of rows, and a field of SQLAlchemy's takes ten times as long to read.
_Report = namedtuple("_Report", [column.name for column in REPORT])  # type: ignore[misc]
_OPENING_CHARS = 500
_HELD = alert_articles.join(articles, articles.c.key == alert_articles.c.article)


def page(
    connection: Connection, watch: int | None, limit: int, cursor: str | None
) -> tuple[Sequence[AnyRow], str | None]:
    """The latest first, but for those whose articles were all deleted."""
    own = alert_articles.c.seq == alerts.c.seq, alert_articles.c.watch == alerts.c.watch
    query = select(alerts).where(exists().select_from(_HELD).where(*own))
    if watch is not None:
        query = query.where(alerts.c.watch == watch)
    if cursor:
        query = query.where(tuple_(alerts.c.seq, alerts.c.watch) < tuple(cursors.decode(cursor, "alerts", 2)))
    rows = connection.execute(query.order_by(alerts.c.seq.desc(), alerts.c.watch.desc()).limit(limit + 1)).all()
    return cursors.cut(rows, limit, "alerts", lambda row: (row.seq, row.watch))


def of_watch(connection: Connection, watch: int, seqs: Collection[int]) -> Sequence[AnyRow]:
    query = select(alerts).where(alerts.c.watch == watch, among(connection, alerts.c.seq, seqs))
    return connection.execute(query.order_by(alerts.c.seq)).all()


def members(connection: Connection, raised: Collection[AnyRow]) -> dict[tuple[int, int], list[AnyRow]]:
    """By watch and seq, each alert's articles in order of arrival."""
    query = select(alert_articles.c.watch, alert_articles.c.seq, *REPORT).select_from(_HELD)
    for name in ("seq", "watch"):
        query = query.where(among(connection, alert_articles.c[name], {getattr(row, name) for row in raised}))
    found = defaultdict(list)
    for row in connection.execute(query.order_by(articles.c.key)):
        found[row.watch, row.seq].append(row)
    return found


def published(connection: Connection, since: int, until: int, query: Node | None, named: Named) -> list[AnyRow]:
    """The articles of a time, or those of them that match, in order of time. Both ends are included."""
    undated = articles.c.published_at.is_(None) & articles.c.ingested_at.between(since, until)
    inside = articles.c.published_at.between(since, until) | undated
    chosen = inside if query is None else articles.c.key.in_(matching(connection, query, named, inside).correlate(None))
    rows = connection.execute(select(*REPORT).where(chosen).order_by(TIME, articles.c.key))
    return cast(list[AnyRow], [_Report._make(row) for row in rows])


def newest_time(connection: Connection, now: int) -> int:
    """Of the newest article, times in the future aside."""
    dated = select(func.max(articles.c.published_at)).where(articles.c.published_at <= now)
    undated = select(articles.c.ingested_at).where(articles.c.published_at.is_(None))
    times = connection.scalar(dated), connection.scalar(undated.order_by(articles.c.key.desc()).limit(1))
    return max((each for each in times if each is not None), default=now)


def opening_events(connection: Connection, story_ids: Collection[int]) -> set[int]:
    """The first event of each story."""
    rank = func.row_number().over(
        partition_by=events.c.story_id, order_by=(events.c.first_at.nulls_last(), events.c.id)
    )
    live = among(connection, events.c.story_id, story_ids), events.c.articles > 0
    ranked = select(events.c.id, rank.label("rank")).where(*live).subquery()
    return set(connection.scalars(select(ranked.c.id).where(ranked.c.rank == 1)))


def digests(connection: Connection, keys: Collection[int]) -> set[int]:
    """A current profile rules nearly all of them out, so that few texts are read."""
    profile, opening = contents.c.profile, func.substr(contents.c.text, 1, _OPENING_CHARS)
    ends = (func.substr(profile, at, 1) for at in (1, func.length(profile)))
    ruled_out = and_(*(end == literal(byte, LargeBinary) for end, byte in zip(ends, NO_DIGEST, strict=True)))
    query = select(contents.c.key, contents.c.title, opening, articles.c.language).where(ruled_out.is_not(true()))
    query = query.join(articles, articles.c.key == contents.c.key).where(among(connection, contents.c.key, keys))
    return {key for key, *text in connection.execute(query) if reads_as_digest(*text)}


def earlier_reports(connection: Connection, story_ids: Collection[int], before: int) -> Sequence[AnyRow]:
    """For each of their events that had articles by then: its story, itself, how many, and the first one's time."""
    query = select(articles.c.story_id, articles.c.event_id, func.count(), func.min(TIME))
    query = query.where(among(connection, articles.c.story_id, story_ids), TIME < before)  # noqa: SIM300
    return connection.execute(query.group_by(articles.c.story_id, articles.c.event_id)).all()


def published_before(connection: Connection, keys: Collection[int], before: int) -> set[int]:
    return set(connection.scalars(select(articles.c.key).where(among(connection, articles.c.key, keys), TIME < before)))  # noqa: SIM300

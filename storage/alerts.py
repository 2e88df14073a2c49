"""Alerts: raising them, reading them, and the outbox of messages that receivers have yet to accept."""

import json
from collections import defaultdict, namedtuple
from collections.abc import Collection, Sequence
from typing import Any, cast

from sqlalchemy import (
    ColumnElement,
    Connection,
    LargeBinary,
    and_,
    delete,
    exists,
    func,
    literal,
    or_,
    select,
    true,
    tuple_,
    update,
)

from matcher.article import DAY
from matcher.search.query import Node
from matcher.text.digests import reads_as_digest
from matcher.text.profile import NO_DIGEST
from storage import lists
from storage.backends.sql import AnyRow, among, upsert_tuples
from storage.export import SUMMARY
from storage.failures import failure_columns
from storage.matches import Named, matching
from storage.schema import alert_articles, alerts, articles, changes, contents, events, outbox, receivers, watches
from storage.watches import BRIEFING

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
        query = query.where(tuple_(alerts.c.seq, alerts.c.watch) < tuple(lists.decode(cursor, "alerts", 2)))
    rows = connection.execute(query.order_by(alerts.c.seq.desc(), alerts.c.watch.desc()).limit(limit + 1)).all()
    return lists.cut(rows, limit, "alerts", lambda row: (row.seq, row.watch))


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


_MAX_AGE = 2 * DAY  # on arrival


def fresh_arrivals(connection: Connection, after: int, until: int) -> list[AnyRow]:
    """The new articles and new versions in a stretch of the change log, in order, with where they are now."""
    query = (
        select(changes.c.seq, changes.c.arrived, articles.c.key, *UNITS.values())
        .join(articles, articles.c.key == changes.c.article)
        .where(changes.c.seq.between(after + 1, until), or_(changes.c.arrived, changes.c.kind == "article.updated"))
        .where(articles.c.ingested_at - TIME <= _MAX_AGE)
    )
    return list(connection.execute(query.order_by(changes.c.seq)))


def alerted(connection: Connection, grain: str, arrivals: Collection[AnyRow]) -> dict[tuple[int, int], int]:
    """By watch and unit, the first alert that any article now in the units of these arrivals is part of."""
    level, unit = "story" if grain == "story" else "event", UNITS[grain]
    query = (
        select(alert_articles.c.watch, unit, func.min(alert_articles.c.seq))
        .join_from(articles, alert_articles, alert_articles.c.article == articles.c.key)
        .where(among(connection, UNITS[level], {getattr(row, level) for row in arrivals}))
        .group_by(alert_articles.c.watch, unit)
    )
    return {(watch, own): seq for watch, own, seq in connection.execute(query)}


def told(connection: Connection, keys: Collection[int]) -> set[tuple[int, int]]:
    """Article and watch."""
    query = select(alert_articles.c.article, alert_articles.c.watch)
    return {
        (key, watch)
        for key, watch in connection.execute(query.where(among(connection, alert_articles.c.article, keys)))
    }


def save(connection: Connection, raised: list[tuple[int, int, int, bool]], members: list[tuple[int, int, int]]) -> None:
    """Whole rows of `alerts` and of `alert_articles`."""
    upsert_tuples(connection, alerts, raised)
    upsert_tuples(connection, alert_articles, members)


_ATTEMPTS_IN_A_ROW = 5  # then later messages go first, in case it is this one that the receiver refuses


def enqueue(connection: Connection, messages: list[tuple[int, int, int]]) -> None:
    """Each is a receiver, an item and when it is due."""
    upsert_tuples(connection, outbox, [(*each, 0, None) for each in messages])


def receiver_ids(connection: Connection, watch_ids: Collection[int]) -> list[tuple[int, int]]:
    """Watch and receiver."""
    query = select(receivers.c.watch, receivers.c.id).where(among(connection, receivers.c.watch, watch_ids))
    return [(watch, receiver) for watch, receiver in connection.execute(query)]


def receivers_due(connection: Connection, now: int) -> list[AnyRow]:
    """Each with the `name` of its watch. Those that work come first."""
    due = exists().where(outbox.c.receiver == receivers.c.id, outbox.c.due_at <= now)
    query = select(receivers, watches.c.name).join(watches, watches.c.id == receivers.c.watch)
    query = query.where(due, receivers.c.gone_at.is_(None))
    return list(connection.execute(query.order_by(receivers.c.failures, receivers.c.id)))


def paused_addresses(connection: Connection, now: int) -> set[str]:
    """Those that asked to be left alone. A wait that follows no failure is one that was asked for."""
    return set(connection.scalars(select(receivers.c.url).where(receivers.c.retry_at > now, receivers.c.failures == 0)))


def due(connection: Connection, receiver: int, now: int, limit: int, *, only_new: bool) -> list[AnyRow]:
    """In the order to send them. `only_new` leaves out those that were accepted in part."""
    query = select(outbox).where(outbox.c.receiver == receiver, outbox.c.due_at <= now)
    query = query.where(outbox.c.accepted.is_(None)) if only_new else query
    return list(connection.execute(query.order_by(outbox.c.attempts // _ATTEMPTS_IN_A_ROW, outbox.c.item).limit(limit)))


def count_due(connection: Connection, now: int) -> int:
    own = outbox.join(receivers, receivers.c.id == outbox.c.receiver)
    return connection.scalar(select(func.count()).select_from(own).where(outbox.c.due_at <= now)) or 0


def note_sent(connection: Connection, receiver: int, items: Collection[int], now: int, refusal: str | None) -> None:
    """`refusal` names the recipients who will never have them."""
    connection.execute(delete(outbox).where(_rows(connection, receiver, items)))
    state = {**failure_columns(refusal), "dropped": receivers.c.dropped + len(items) * bool(refusal)}
    _set(connection, receivers.c.id == receiver, failures=0, retry_at=0, last_sent_at=now, **state)


def note_accepted(connection: Connection, receiver: int, items: Collection[int], accepted: Collection[str]) -> None:
    if accepted:
        listed = json.dumps(sorted(accepted))
        connection.execute(update(outbox).where(_rows(connection, receiver, items)).values(accepted=listed))


def note_failure(connection: Connection, receiver: int, items: Collection[int], cause: str, retry_at: int) -> None:
    connection.execute(update(outbox).where(_rows(connection, receiver, items)).values(attempts=outbox.c.attempts + 1))
    state = {"failures": receivers.c.failures + 1, "retry_at": retry_at, **failure_columns(cause)}
    _set(connection, receivers.c.id == receiver, **state)


def note_pause(connection: Connection, receiver: int, cause: str, until: int) -> None:
    _set(connection, receivers.c.id == receiver, failures=0, retry_at=until, **failure_columns(cause))


def note_gone(connection: Connection, url: str, cause: str, now: int) -> None:
    """For every watch that has this address."""
    _set(connection, receivers.c.url == url, gone_at=now, **failure_columns(cause))


def note_mended(connection: Connection, ids: Collection[int]) -> None:
    """A test message got through. An address that was gone is back for every watch that has it."""
    urls = list(connection.scalars(select(receivers.c.url).where(receivers.c.id.in_(ids))))
    back = receivers.c.url.in_(urls) & receivers.c.gone_at.is_not(None)
    _set(connection, back | receivers.c.id.in_(ids), gone_at=None, failures=0, retry_at=0, **failure_columns(None))
    _set(connection, receivers.c.id.in_(ids), dropped=0)


def overdue(connection: Connection, before: int) -> list[AnyRow]:
    """The `id` of each receiver with alerts that were due by then, and its watch's `name`.

    A daily briefing has one row at a time, so it needs no limit.
    """
    late = exists().where(outbox.c.receiver == receivers.c.id, outbox.c.due_at < before)
    query = select(receivers.c.id, watches.c.name).join_from(receivers, watches, watches.c.id == receivers.c.watch)
    return list(connection.execute(query.where(late, watches.c.grain != BRIEFING)))


def give_up(connection: Connection, receiver: int, before: int) -> int:
    """Counts them as dropped, and returns how many they were."""
    late = delete(outbox).where(outbox.c.receiver == receiver, outbox.c.due_at < before)
    count = connection.execute(late).rowcount
    _set(connection, receivers.c.id == receiver, dropped=receivers.c.dropped + count)
    return count


def _rows(connection: Connection, receiver: int, items: Collection[int]) -> ColumnElement[bool]:
    return (outbox.c.receiver == receiver) & among(connection, outbox.c.item, items)


def _set(connection: Connection, which: ColumnElement[bool], **state: Any) -> None:
    connection.execute(update(receivers).where(which).values(state))

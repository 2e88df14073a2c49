"""Alerts: raising them, reading them, and the outbox of messages that receivers have yet to accept."""

import json
from collections import defaultdict, namedtuple
from collections.abc import Collection, Sequence
from datetime import UTC, date, tzinfo
from typing import Any, NamedTuple, cast

from sqlalchemy import (
    Boolean,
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
from storage.days import day_of, moment, published_in, wall_clock
from storage.export import SUMMARY
from storage.failures import failure_columns
from storage.matches import Named, in_zone, matching
from storage.schema import (
    UNDATED,
    alert_articles,
    alerts,
    articles,
    changes,
    contents,
    events,
    outbox,
    receivers,
    watches,
)
from storage.starts import EVENTS, in_time, started
from storage.watches import BRIEFING, AlertKind

# What a watch of each grain tells of once, under the grain's name.
UNITS = {
    "story": articles.c.story_id.label("story"),
    "event": articles.c.event_id.label("event"),
    "article": func.coalesce(articles.c.duplicate_of, articles.c.key).label("article"),
}
TIME = func.coalesce(articles.c.published_at, articles.c.ingested_at)  # an undated article is as old as its arrival
REPORT = (
    *SUMMARY,
    *articles.c["key", "duplicate_of", "language", "arrival", "pruned", "outlet", "revised_at"],
    *UNITS.values(),
    TIME.label("time"),
)
# A day has thousands of rows, and a field of SQLAlchemy's takes ten times as long to read.
_Report = namedtuple("_Report", [column.name for column in REPORT])  # type: ignore[misc]
_OPENING_CHARS = 500
_EARLY_EVENTS = 5
_HELD = alert_articles.join(articles, articles.c.key == alert_articles.c.article)


class Raised(NamedTuple):
    """A row of `alerts`."""

    watch: int
    seq: int
    found_at: int
    new_story: bool
    kind: AlertKind
    updates: int | None
    article: int
    headline: str


def page(
    connection: Connection, watch: int | None, limit: int, cursor: str | None
) -> tuple[Sequence[AnyRow], str | None]:
    """The latest first, but for those whose articles were all deleted."""
    own = alert_articles.c.seq == alerts.c.seq, alert_articles.c.watch == alerts.c.watch
    raiser = exists().where(articles.c.key == alerts.c.article)
    query = select(alerts).where(exists().select_from(_HELD).where(*own) | raiser)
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


def reports(connection: Connection, keys: Collection[int]) -> dict[int, AnyRow]:
    return {row.key: row for row in connection.execute(select(*REPORT).where(among(connection, articles.c.key, keys)))}


def published(
    connection: Connection,
    since: int | None,
    until: int | None,
    query: Node | None,
    named: Named,
    zone: tzinfo = UTC,
    *,
    languages: Collection[str] = (),
    stories: Collection[int] | None = None,
    newest: int | None = None,
) -> list[AnyRow]:
    """The articles that were published or revised in a span, or those of them that match, in order of time.

    Both ends are included. A date without a time is that day in this zone, in which the query is read too.
    """
    inside = [] if since is None and until is None else [_in_span(since, until, zone)]
    inside += [articles.c.language.in_(languages)] if languages else []
    inside += [] if stories is None else [among(connection, articles.c.story_id, stories)]
    if query is not None:
        inside = [articles.c.key.in_(matching(connection, in_zone(query, zone), named, *inside).correlate(None))]
    rows = connection.execute(select(*REPORT).where(*inside).order_by(TIME.desc(), articles.c.key.desc()).limit(newest))
    return cast(list[AnyRow], [_Report._make(row) for row in rows][::-1])


def _in_span(since: int | None, until: int | None, zone: tzinfo) -> ColumnElement[bool]:
    first, last = UNDATED if since is None else since, -UNDATED if until is None else until
    at = articles.c.revised_at
    on_a_date, dates = articles.c.date_only & (at % DAY == 0), (wall_clock(first, zone), wall_clock(last, zone))
    revised = at.between(first - DAY, last + DAY) & or_(
        on_a_date & at.between(*dates), ~on_a_date & at.between(first, last)
    )
    undated = articles.c.published_at.is_(None) & articles.c.ingested_at.between(first, last)
    return or_(and_(*published_in(since, until, zone)), undated, at.is_not(None) & revised)


def is_revised_on_a_date(row: AnyRow) -> bool:
    """A publisher that gives no time of day for its articles gives none for their revisions."""
    return bool(row.date_only and row.revised_at is not None and row.revised_at % DAY == 0)


def newest_day(connection: Connection, now: int, zone: tzinfo) -> date:
    """The reader's day of the newest article or revision."""
    newest = newest_time(connection, now)
    recent = articles.c.published_at.between(newest - DAY, newest)
    latest = select(func.max(articles.c.published_at), articles.c.date_only).where(recent)
    times = [moment(*row) for row in connection.execute(latest.group_by(articles.c.date_only))]
    revised = select(*articles.c["revised_at", "date_only"]).where(articles.c.revised_at.between(newest, now))
    if row := connection.execute(revised.order_by(articles.c.revised_at.desc()).limit(1)).first():
        times.append(moment(row.revised_at, is_revised_on_a_date(row)))
    if not any(at and at.timestamp() == newest for at in times):  # the newest is undated
        times.append(moment(newest))
    return max(day_of(at, zone) for at in times if at)


def newest_time(connection: Connection, now: int) -> int:
    """Of the newest article, times in the future aside."""
    dated = select(func.max(articles.c.published_at)).where(articles.c.published_at <= now)
    undated = select(articles.c.ingested_at).where(articles.c.published_at.is_(None))
    times = connection.scalar(dated), connection.scalar(undated.order_by(articles.c.key.desc()).limit(1))
    return max((each for each in times if each is not None), default=now)


def opening_events(connection: Connection, story_ids: Collection[int]) -> set[int]:
    """The event of each story that began first. A stray article can make a later one seem so, but seldom several."""
    rank = func.row_number().over(
        partition_by=events.c.story_id, order_by=(events.c.first_at.nulls_last(), events.c.id)
    )
    live = among(connection, events.c.story_id, story_ids), events.c.articles > 0
    ranked = select(events.c.id, rank.label("rank")).where(*live).subquery()
    rows = started(connection, EVENTS.where(events.c.id.in_(select(ranked.c.id).where(ranked.c.rank <= _EARLY_EVENTS))))
    latest_first = sorted(rows, key=in_time, reverse=True)
    return set({row.story_id: row.id for row in latest_first}.values())


def digests(connection: Connection, keys: Collection[int]) -> set[int]:
    """A current profile rules nearly all of them out, so that few texts are read."""
    profile, opening = contents.c.profile, func.substr(contents.c.text, 1, _OPENING_CHARS)
    ends = (func.substr(profile, at, 1) for at in (1, func.length(profile)))
    ruled_out = and_(*(end == literal(byte, LargeBinary) for end, byte in zip(ends, NO_DIGEST, strict=True)))
    query = select(contents.c.key, contents.c.title, opening, articles.c.language).where(ruled_out.is_not(true()))
    query = query.join(articles, articles.c.key == contents.c.key).where(among(connection, contents.c.key, keys))
    return {key for key, *text in connection.execute(query) if reads_as_digest(*text)}


def earlier_reports(connection: Connection, story_ids: Collection[int], before: int, zone: tzinfo) -> Sequence[AnyRow]:
    """For each of their events that had articles by then, in order: its story, itself, how many, and the first time."""
    query = select(articles.c.story_id, articles.c.event_id, func.count(), func.min(TIME))
    query = query.where(among(connection, articles.c.story_id, story_ids), _before(before, zone))
    return connection.execute(query.group_by(articles.c.story_id, articles.c.event_id).order_by(func.min(TIME))).all()


def published_before(connection: Connection, keys: Collection[int], before: int, zone: tzinfo) -> set[int]:
    query = select(articles.c.key).where(among(connection, articles.c.key, keys), _before(before, zone))
    return set(connection.scalars(query))


def _before(start: int, zone: tzinfo) -> ColumnElement[bool]:
    """An undated article goes by its arrival. See `published_by` for why this has no OR."""
    return func.coalesce(and_(*published_in(None, start - 1, zone)), articles.c.ingested_at < start, type_=Boolean)


_FRESH, _MAX_AGE = 2 * DAY, 14 * DAY  # on arrival


def recent_arrivals(connection: Connection, after: int, until: int) -> list[AnyRow]:
    """The new articles and new versions in a stretch of the change log, in order, with where they are now."""
    time = func.coalesce(articles.c.revised_at, TIME)
    age, from_feed = articles.c.ingested_at - time, contents.c.feed.is_not(None)
    facts = time.label("time"), (age > _FRESH).label("is_late"), from_feed.label("from_feed")
    query = (
        select(changes.c.seq, changes.c.arrived, articles.c.key, articles.c.headline, *UNITS.values(), *facts)
        .join(articles, articles.c.key == changes.c.article)
        .join(contents, contents.c.key == articles.c.key)
        .where(changes.c.seq.between(after + 1, until), or_(changes.c.arrived, changes.c.kind == "article.updated"))
        .where(age <= _MAX_AGE)
    )
    return list(connection.execute(query.order_by(changes.c.seq)))


def alerted(
    connection: Connection, grain: str, arrivals: Collection[AnyRow], but: Collection[int]
) -> dict[tuple[int, int], int]:
    """By watch and unit, the latest alert that any article now in the units of these arrivals is part of."""
    level, unit = "story" if grain == "story" else "event", UNITS[grain]
    query = (
        select(alert_articles.c.watch, unit, func.max(alert_articles.c.seq))
        .join_from(articles, alert_articles, alert_articles.c.article == articles.c.key)
        .where(among(connection, UNITS[level], {getattr(row, level) for row in arrivals}))
        .where(~among(connection, articles.c.key, but) if but else true())
        .group_by(alert_articles.c.watch, unit)
    )
    return {(watch, own): seq for watch, own, seq in connection.execute(query)}


def told(connection: Connection, keys: Collection[int]) -> dict[tuple[int, int], int]:
    """By article and watch, the alert that it is part of."""
    query = select(alert_articles).where(among(connection, alert_articles.c.article, keys))
    return {(row.article, row.watch): row.seq for row in connection.execute(query)}


def headlines(connection: Connection, seqs: Collection[int]) -> dict[tuple[int, int], AnyRow]:
    """By watch and seq, the alerts whose own article is still there, each with that article's `time`."""
    query = select(alerts, func.coalesce(articles.c.revised_at, TIME).label("time"))
    query = query.join(articles, articles.c.key == alerts.c.article).where(among(connection, alerts.c.seq, seqs))
    return {(row.watch, row.seq): row for row in connection.execute(query)}


def save(connection: Connection, raised: list[Raised], members: list[tuple[int, int, int]]) -> None:
    """`members` are whole rows of `alert_articles`."""
    upsert_tuples(connection, alerts, raised)
    upsert_tuples(connection, alert_articles, members)


def forget_deleted(connection: Connection, after: int, until: int) -> None:
    """Erases the headlines of the articles that were deleted in a stretch of the change log."""
    inside = changes.c.seq.between(after + 1, until), changes.c.kind == "article.deleted"
    if keys := list(connection.scalars(select(changes.c.article).where(*inside))):
        connection.execute(
            update(alerts).where(among(connection, alerts.c.article, keys)).values(article=None, headline=None)
        )


_ATTEMPTS_IN_A_ROW = 5  # then later messages go first, in case it is this one that the receiver refuses
_IS_LATE = (
    exists()
    .where(receivers.c.id == outbox.c.receiver, alerts.c.watch == receivers.c.watch)
    .where(alerts.c.seq == outbox.c.item, alerts.c.kind == "late")
    .correlate(outbox)
)


def enqueue(connection: Connection, messages: list[tuple[int, int, int]]) -> None:
    """Each is a receiver, an item and when it is due."""
    upsert_tuples(connection, outbox, [(*each, 0, None) for each in messages])


def waiting(connection: Connection, receiver_ids: Collection[int]) -> set[int]:
    """The items that any of them has yet to get."""
    return set(connection.scalars(select(outbox.c.item).where(outbox.c.receiver.in_(receiver_ids))))


def reschedule(connection: Connection, receiver_ids: Collection[int], due_at: int) -> None:
    connection.execute(update(outbox).where(outbox.c.receiver.in_(receiver_ids)).values(due_at=due_at))


def clear(connection: Connection, receiver_ids: Collection[int]) -> None:
    connection.execute(delete(outbox).where(outbox.c.receiver.in_(receiver_ids)))


def reschedule_late(connection: Connection, watch_ids: Collection[int], due_at: int) -> None:
    own = select(receivers.c.id).where(among(connection, receivers.c.watch, watch_ids)).correlate(None)
    connection.execute(update(outbox).where(outbox.c.receiver.in_(own), _IS_LATE).values(due_at=due_at))


def catching_up(connection: Connection, now: int) -> list[int]:
    """The watches that send at once, and hold a catch-up message back in case more comes."""
    held = select(outbox.c.receiver).where(outbox.c.due_at > now, _IS_LATE).correlate(None)
    query = select(watches.c.id).join(receivers, receivers.c.watch == watches.c.id)
    return list(connection.scalars(query.where(receivers.c.id.in_(held), watches.c.every.is_(None))))


def receiver_ids(connection: Connection, watch_ids: Collection[int]) -> list[tuple[int, int]]:
    """Watch and receiver."""
    query = select(receivers.c.watch, receivers.c.id).where(among(connection, receivers.c.watch, watch_ids))
    return [(watch, receiver) for watch, receiver in connection.execute(query)]


def receivers_due(connection: Connection, now: int) -> list[AnyRow]:
    """Each with the `name` of its watch. Those that work come first."""
    due = exists().where(outbox.c.receiver == receivers.c.id, outbox.c.due_at <= now)
    query = select(receivers, watches.c.name).join(watches, watches.c.id == receivers.c.watch)
    query = query.where(due, receivers.c.gone_at.is_(None), watches.c.paused_at.is_(None))
    return list(connection.execute(query.order_by(receivers.c.failures, receivers.c.id)))


def paused_addresses(connection: Connection, now: int) -> set[str]:
    """Those that asked to be left alone. A wait that follows no failure is one that was asked for."""
    return set(connection.scalars(select(receivers.c.url).where(receivers.c.retry_at > now, receivers.c.failures == 0)))


def due(connection: Connection, receiver: int, now: int, limit: int | None, *, only_new: bool) -> list[AnyRow]:
    """In the order to send them. `only_new` leaves out those that were accepted in part."""
    query = select(outbox, _IS_LATE.label("is_late")).where(outbox.c.receiver == receiver, outbox.c.due_at <= now)
    query = query.where(outbox.c.accepted.is_(None)) if only_new else query
    return list(connection.execute(query.order_by(outbox.c.attempts // _ATTEMPTS_IN_A_ROW, outbox.c.item).limit(limit)))


def count_due(connection: Connection, now: int) -> int:
    own = outbox.join(receivers, receivers.c.id == outbox.c.receiver).join(watches, watches.c.id == receivers.c.watch)
    query = select(func.count()).select_from(own).where(outbox.c.due_at <= now, watches.c.paused_at.is_(None))
    return connection.scalar(query) or 0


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
    return list(connection.execute(query.where(late, watches.c.grain != BRIEFING, watches.c.paused_at.is_(None))))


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

"""Watches and their receivers, and the public result types of watches, alerts and briefings."""

import json
import secrets
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sqlalchemy import Connection, delete, func, insert, select, update

from matcher.errors import BadQueryError, ConflictError, NotFoundError
from storage.backends.sql import AnyRow, among, storable
from storage.changes import cursor, last_seq
from storage.schema import alert_articles, alerts, articles, outbox, receivers, watches
from storage.views import Original

Grain = Literal["story", "event", "article"]
Interval = Literal["hour", "day"]
AlertKind = Literal["news", "update", "late"]
BRIEFING = "briefing"  # in place of a grain
BRIEFING_STORIES = 20  # by default, in each of its two parts
DAILY_HOUR = 7


@dataclass(frozen=True, slots=True)
class Receiver:
    address: str  # without its secrets
    waiting: int  # messages in its outbox
    last_sent_at: datetime | None
    last_error: str | None  # None again after a success
    gone_at: datetime | None = None  # when it answered 410; nothing is sent until a test message gets through
    dropped: int = 0  # messages given up, for it or one of its recipients, since a test message last got through
    id: str = ""  # stands for its address when the watch is edited


@dataclass(frozen=True, slots=True)
class Watch:
    name: str
    query: str
    on: str  # story, event or article; briefing, for a daily briefing
    watches: list[str]  # those that a daily briefing covers
    every: str | None  # hour or day, if alerts are gathered
    hour: int  # when a day's message goes out
    timezone: str
    language: str  # of its messages' own words
    created_at: datetime | None
    alert_count: int
    receivers: list[Receiver]
    languages: list[str] = field(default_factory=list)  # that a daily briefing is limited to
    paused_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Alert:
    """It tells of its articles as they are now: those that matched later too, and none that was deleted."""

    id: str
    watch: str
    story_id: int
    event_id: int
    title: str
    passage: str
    sources: list[str]
    story_status: Literal["new", "continuing"]
    link: str
    language: str
    found_at: datetime | None
    article_count: int
    articles: list[Original]  # the first hundred, with reposts folded
    kind: AlertKind = "news"  # an update reverses or corrects an alert; a late one goes into a catch-up message
    updates: str | None = None  # the id of that alert


@dataclass(frozen=True, slots=True)
class WatchPreview:
    """What a watch would have found in the week up to the newest article."""

    watch: Watch
    since: datetime | None
    until: datetime | None
    total: int
    alerts: list[Alert]  # the latest few
    secret: str | None = None  # the key of its webhooks' signatures, only when it is first needed
    suggestion: str | None = None  # the query with OR, where commas or "or" seem to mean that


@dataclass(frozen=True, slots=True)
class DeliveryReport:
    sent: int
    waiting: int  # due, and still in the outbox
    failures: list[str]


@dataclass(frozen=True, slots=True)
class BriefingEvent:
    id: int
    title: str
    is_new: bool  # or else these are further reports of an earlier day's event
    summary: str
    link: str
    sources: list[str]
    articles: list[Original]
    url: str | None = None  # the publisher's, of the article that gave its title
    revised_at: datetime | None = None  # the latest revision that an article had on a day after its own


@dataclass(frozen=True, slots=True)
class BriefingStory:
    """Its title, sources, counts and events are those of the day alone."""

    id: int
    title: str
    language: str
    link: str
    first_at: datetime | None
    earlier_articles: int
    article_count: int
    event_count: int
    sources: list[str]
    events: list[BriefingEvent]  # the most reported few
    linked_stories: dict[int, str] = field(default_factory=dict)  # those that are folded into it, with their languages


@dataclass(frozen=True, slots=True)
class Briefing:
    date: str
    timezone: str
    watches: list[str]
    new_count: int
    continuing_count: int
    new: list[BriefingStory]  # the most reported first
    continuing: list[BriefingStory]
    languages: list[str] = field(default_factory=list)  # that it is limited to


def all_watches(connection: Connection) -> list[AnyRow]:
    return sorted(connection.execute(select(watches)), key=lambda row: row.name.casefold())


def queries(connection: Connection) -> dict[int, AnyRow]:
    """By id, the watches that are not daily briefings."""
    return {row.id: row for row in connection.execute(select(watches).where(watches.c.grain != BRIEFING))}


def revisions(connection: Connection) -> dict[int, int]:
    """By id, how often each watch that is not a daily briefing was changed."""
    query = select(watches.c.id, watches.c.revision).where(watches.c.grain != BRIEFING)
    return {watch: revision for watch, revision in connection.execute(query)}  # noqa: C416


def with_id(connection: Connection, watch: int) -> AnyRow | None:
    return connection.execute(select(watches).where(watches.c.id == watch)).first()


def named(connection: Connection, name: str) -> AnyRow:
    row = connection.execute(select(watches).where(watches.c.name == storable(name.strip()))).first()
    if row is None:
        raise NotFoundError("there is no watch {name!r}", name=name[:100])
    return row


def covered(connection: Connection, names: list[str]) -> list[AnyRow]:
    """The watches of a briefing."""
    rows = [named(connection, name) for name in names]
    if wrong := [row.name for row in rows if row.grain == BRIEFING]:
        raise BadQueryError("{wrong!r} is a daily briefing, and has no query", wrong=wrong[0])
    return rows


def languages_of(watch: AnyRow) -> list[str]:
    """Those that a daily briefing is limited to. It has no query, and keeps them in that column."""
    return list(watch.query.split()) if watch.grain == BRIEFING else []


def receivers_of(connection: Connection, watch_ids: list[int]) -> dict[int, list[AnyRow]]:
    """Each with how many messages are `waiting` for it."""
    waiting = select(func.count()).where(outbox.c.receiver == receivers.c.id).scalar_subquery()
    query = select(receivers, waiting.label("waiting")).where(among(connection, receivers.c.watch, watch_ids))
    found = defaultdict(list)
    for row in connection.execute(query.order_by(receivers.c.id)):
        found[row.watch].append(row)
    return found


def alert_counts(connection: Connection, watch_ids: list[int]) -> dict[int, int]:
    query = select(alerts.c.watch, func.count()).where(among(connection, alerts.c.watch, watch_ids))
    return {watch: count for watch, count in connection.execute(query.group_by(alerts.c.watch))}  # noqa: C416


def start(connection: Connection) -> dict[str, int]:
    """The columns of a watch that starts with the next arrival."""
    return {"after_seq": last_seq(connection), "after_key": connection.scalar(select(func.max(articles.c.key))) or 0}


def add(connection: Connection, columns: dict[str, Any]) -> None:
    cursor(connection, "alerts", lock=True)
    _check_free(connection, columns["name"])
    covered(connection, json.loads(columns["watches"]))
    connection.execute(
        insert(watches).values(id=_new_id(), created_at=int(time.time()), **columns, **start(connection))
    )


def locked(connection: Connection, name: str) -> AnyRow:
    """No alert is raised until the transaction ends."""
    cursor(connection, "alerts", lock=True)
    return named(connection, name)


def change(connection: Connection, watch: AnyRow, columns: dict[str, Any]) -> AnyRow:
    """Returns it as it is now. The daily briefings that cover it follow a new name."""
    covered(connection, json.loads(columns.get("watches", "[]")))
    if (name := columns.get("name", watch.name)) != watch.name:
        _check_free(connection, name)
    connection.execute(update(watches).where(watches.c.id == watch.id).values(revision=watch.revision + 1, **columns))
    for briefing in _covering(connection, watch.name) if name != watch.name else ():
        names = [name if each == watch.name else each for each in json.loads(briefing.watches)]
        change(connection, briefing, {"watches": json.dumps(names)})
    return named(connection, name)


def add_receivers(connection: Connection, watch: int, urls: Sequence[str], *, guarded: bool) -> list[int]:
    first = _new_id()  # never used again, since a message for a removed receiver may still be on its way
    last = connection.scalar(select(func.max(receivers.c.id)).where(receivers.c.watch == watch))
    first = first if last is None else last + 1 + secrets.randbits(40)  # they are listed in order of id
    for each, url in enumerate(urls, first):
        connection.execute(insert(receivers).values(id=each, watch=watch, url=url, guarded=guarded))
    return list(range(first, first + len(urls)))


def remove_receivers(connection: Connection, ids: list[int]) -> None:
    for column in (outbox.c.receiver, receivers.c.id):
        connection.execute(delete(column.table).where(column.in_(ids)))


def _new_id() -> int:
    return 2**59 + secrets.randbits(59)


def _check_free(connection: Connection, name: str) -> None:
    if connection.scalar(select(watches.c.id).where(watches.c.name == name)):
        raise ConflictError("there is already a watch {name!r}; edit it, or choose another name", name=name)


def _covering(connection: Connection, name: str) -> list[AnyRow]:
    briefings = connection.execute(select(watches).where(watches.c.grain == BRIEFING))
    return [row for row in briefings if name in json.loads(row.watches)]


def remove(connection: Connection, name: str) -> None:
    """With its alerts, and what waits in its outbox."""
    watch = locked(connection, name)
    if briefings := _covering(connection, watch.name):
        raise ConflictError(
            "the daily briefing {briefing!r} covers {name!r}; remove that first",
            briefing=briefings[0].name,
            name=watch.name,
        )
    own = select(receivers.c.id).where(receivers.c.watch == watch.id)
    connection.execute(delete(outbox).where(outbox.c.receiver.in_(own)))
    for column in (receivers.c.watch, alerts.c.watch, alert_articles.c.watch, watches.c.id):
        connection.execute(delete(column.table).where(column == watch.id))

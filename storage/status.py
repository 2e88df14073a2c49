"""What a database holds, and the health checks that an operator should look at first."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import Connection, func, select

from matcher.article import DAY
from storage.changes import last_seq
from storage.database import Database
from storage.failures import last_error
from storage.runs import latest_runs
from storage.schema import REVISIONS, articles, feeds, receivers, refusals, runs, stories, watches
from storage.vectors import chosen_encoder
from storage.views import LanguageStatus, Run, Status, StoredRefusal, Trouble, moment

_LONGEST_NIGHT_GAP = DAY + 3 * 3600
_LONGEST_POLL_GAP = 2 * DAY  # an interval, or a pause that a server asks for, is at most a day
_OF_A_KIND = 20
_EXPIRED_SHOWN_FOR = 7 * DAY
# The reason of a refusal that stands for a gap in a Kafka topic. Its content is the number of offsets in the gap.
EXPIRED = "Kafka's retention removed these records before they were read"


def troubles(connection: Connection, latest: Sequence[Run], now: int) -> list[Trouble]:
    found = [*_of_nights(connection, latest, now), *_of_polls(connection, now)]
    failing = select(feeds).where(feeds.c.state.in_(("failing", "gone"))).order_by(feeds.c.id).limit(_OF_A_KIND)
    for feed in connection.execute(failing):
        found.append(Trouble(f"feed_{feed.state}", feed.url, last_error(feed) or "", moment(feed.last_error_at)))
    found += _of_receivers(connection)
    gaps = select(refusals).where(refusals.c.reason == EXPIRED, refusals.c.refused_at > now - _EXPIRED_SHOWN_FOR)
    for gap in connection.execute(gaps.order_by(refusals.c.refused_at.desc(), refusals.c.origin).limit(_OF_A_KIND)):
        found.append(Trouble("records_expired", gap.origin, gap.content.decode(), moment(gap.refused_at)))
    return found


def _of_polls(connection: Connection, now: int) -> Iterator[Trouble]:
    times = feeds.c.added_at, feeds.c.last_success_at, feeds.c.last_error_at
    overdue = (func.coalesce(each, 0) < now - _LONGEST_POLL_GAP for each in times)
    query = select(func.count(), func.max(feeds.c.last_success_at)).where(feeds.c.state != "gone", *overdue)
    count, last = connection.execute(query).one()
    if count:
        yield Trouble("polls_missed", cause=str(count), at=moment(last))


def _of_receivers(connection: Connection) -> Iterator[Trouble]:
    query = select(watches.c.name, receivers).join_from(receivers, watches, watches.c.id == receivers.c.watch)
    query = query.order_by(watches.c.name, receivers.c.id).limit(_OF_A_KIND)
    for each in connection.execute(query.where(receivers.c.last_error.is_not(None))):
        yield Trouble("delivery_failing", each.name, last_error(each) or "", moment(each.gone_at))
    for each in connection.execute(query.where(receivers.c.dropped > 0)):
        yield Trouble("alerts_dropped", each.name, str(each.dropped))


def _of_nights(connection: Connection, latest: Sequence[Run], now: int) -> Iterator[Trouble]:
    """A night is missed once an article has waited over a day for a run; so an archive at rest misses none."""
    if latest and (last := latest[0]).state not in ("done", "running"):
        yield Trouble("run_stopped" if last.state == "stopped" else "run_failed", at=last.started_at)
    done = connection.scalar(select(func.max(runs.c.started_at)).where(runs.c.state == "done"))
    waiting = connection.scalar(select(func.min(articles.c.ingested_at)).where(articles.c.ingested_at > (done or 0)))
    if waiting is not None and waiting < now - _LONGEST_NIGHT_GAP:
        yield Trouble("night_missed", at=moment(done))


_EXCERPT_BYTES = 300
_RUNS_SHOWN = 7


def status(connection: Connection, database: Database) -> Status:
    sums = (func.sum(stories.c[column]) for column in ("articles", "originals", "events"))
    rows = connection.execute(
        select(stories.c.language, *sums, func.count(), func.min(stories.c.first_at), func.max(stories.c.last_at))
        .where(stories.c.articles > 0)
        .group_by(stories.c.language)
        .order_by(stories.c.language)
    )
    languages = [
        LanguageStatus(language, total, total - originals, events, count, moment(first), moment(last))
        for language, total, originals, events, count, first, last in map(list, rows)
    ]
    now = int(time.time())
    minute, hour = (
        connection.execute(select(func.count()).where(articles.c.ingested_at > now - seconds)).scalar_one()
        for seconds in (60, 3600)
    )
    latest = [
        replace(run, state="interrupted") if run.state == "running" and not database.job_is_running() else run
        for run in latest_runs(connection, _RUNS_SHOWN)
    ]
    encoder = chosen_encoder(connection)
    return Status(
        database=database.name,
        schema=REVISIONS[-1],
        articles=sum(each.articles for each in languages),
        reposts=sum(each.reposts for each in languages),
        events=sum(each.events for each in languages),
        stories=sum(each.stories for each in languages),
        refused=connection.execute(select(func.count()).select_from(refusals)).scalar_one(),
        last_change=last_seq(connection),
        last_ingested_at=moment(connection.scalar(select(func.max(articles.c.ingested_at)))),
        ingested_last_minute=minute,
        ingested_last_hour=hour,
        languages=languages,
        runs=latest,
        troubles=troubles(connection, latest, now),
        encoder=encoder.name if encoder and encoder.id else None,
    )


def refused(connection: Connection, limit: int) -> list[StoredRefusal]:
    """The latest first."""
    by_line = func.length(refusals.c.origin), refusals.c.origin
    rows = connection.execute(select(refusals).order_by(refusals.c.refused_at.desc(), *by_line).limit(limit))
    return [
        StoredRefusal(
            row.origin, row.reason, moment(row.refused_at), row.content[:_EXCERPT_BYTES].decode(errors="replace")
        )
        for row in rows
    ]

"""What a database holds."""

import time
from dataclasses import replace

from sqlalchemy import Connection, func, select

from storage import runs
from storage.database import Database
from storage.reading.changes import last_seq
from storage.reading.troubles import troubles
from storage.reading.views import LanguageStatus, Status, StoredRefusal, moment
from storage.schema import REVISIONS, articles, refusals, stories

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
        for run in runs.latest(connection, _RUNS_SHOWN)
    ]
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

"""Re-clusters once a night, in a process of its own, which gives its memory back and can be stopped at any moment."""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from datetime import datetime, timedelta, tzinfo

from newsloom.formats.counts import count
from storage import runs
from storage.database import Database
from storage.reading.changes import last_seq
from streams.settings import Settings

log = logging.getLogger(__name__)

_CHECK_SECONDS = 30  # by the wall clock each time, which goes on while a laptop sleeps
_FIRST_RETRY, _LONGEST_RETRY = 60, 3600
_RUNS_READ = 50


def last_night(now: float, hour: int, zone: tzinfo) -> float:
    """The latest moment at which it was that hour. A day that has it twice counts the first."""
    today = datetime.fromtimestamp(now, zone).replace(hour=hour, minute=0, second=0, microsecond=0, fold=0)
    return (today if today.timestamp() <= now else today - timedelta(days=1)).timestamp()


def recluster_nightly(
    database: Database, settings: Settings, stop: threading.Event, say: Callable[[str], None]
) -> None:
    settled, wait, retry = 0.0, 0, 0
    while not stop.wait(wait):
        night, wait = last_night(time.time(), settings.nightly_hour, settings.zone), _CHECK_SECONDS
        if night == settled or not _is_due(database, night):
            settled, retry = night, 0
            continue
        say("re-clustering")
        ended = _recluster(settings, stop)
        if ended.returncode == 0:
            report = json.loads(ended.stdout)
            say(f"re-clustered {count(report['articles'], 'article')}: {report['moved']:,} moved")
        elif not stop.is_set():
            killed = f"it was killed by signal {-ended.returncode}"
            log.error("re-clustering failed: %s", killed if ended.returncode < 0 else _last_line(ended.stderr))
            wait = retry = min(2 * retry or _FIRST_RETRY, _LONGEST_RETRY)


def _is_due(database: Database, night: float) -> bool:
    """A run by hand or by another process counts. So does one that stopped because it would move too much."""
    with database.reading() as connection:
        over = (run.started_at for run in runs.latest(connection, _RUNS_READ) if run.state in ("done", "stopped"))
        return last_seq(connection) > 0 and not any(started and started.timestamp() >= night for started in over)


def _recluster(settings: Settings, stop: threading.Event) -> subprocess.CompletedProcess[str]:
    """The settings go in the environment, where others cannot see a password."""
    values = {each.name: getattr(settings, each.name) for each in fields(settings)}
    given = {f"NEWSLOOM_{name.upper()}": str(value) for name, value in values.items() if value is not None}
    command = [sys.executable, "-P", "-m", "newsloom", "recluster", "--json"]
    with subprocess.Popen(
        command,
        env=os.environ | given,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as job:
        while True:
            with suppress(subprocess.TimeoutExpired):
                out, messages = job.communicate(timeout=0.2)
                return subprocess.CompletedProcess(command, job.returncode, out, messages)
            if stop.is_set():
                job.terminate()


def _last_line(messages: str) -> str:
    return messages.strip().rpartition("\n")[2].removeprefix("newsloom: ")

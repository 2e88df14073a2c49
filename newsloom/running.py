"""What `run` runs: its parts side by side, each restarted if it fails, and the nightly job in its own process."""

import json
import logging
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields
from datetime import datetime, timedelta, tzinfo
from time import monotonic

from matcher.errors import NewsloomError
from newsloom.api.client import Client
from newsloom.render.translation import count
from newsloom.web.app import create_app
from newsloom.web.server import listen, serve_until
from storage import runs
from storage.changes import last_seq
from storage.database import Database
from streams.retrying import backoff
from streams.settings import Settings

log = logging.getLogger(__name__)

_FIRST_WAIT, _LONGEST_WAIT = 1, 60  # seconds before a part that failed starts again
_FIRST_RETRY, _LONGEST_RETRY = 60, 3600  # seconds before a nightly job that failed starts again
_GRACE_SECONDS = 5  # a container is killed ten seconds after it is asked to stop
_CHECK_SECONDS = 30  # one long wait would miss the night, because timers stand still while a laptop sleeps
_RUNS_READ = 50


def supervise(parts: Mapping[str, Callable[[], None]], stop: threading.Event) -> None:
    """Each part runs until `stop` is set. One that is slow to end is left behind; a transaction is never half done."""
    threads = [
        threading.Thread(target=_keep_running, args=[name, part, stop], name=name, daemon=True)
        for name, part in parts.items()
    ]
    for thread in threads:
        thread.start()
    try:
        stop.wait()
    finally:
        stop.set()
        deadline = monotonic() + _GRACE_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - monotonic()))


def _keep_running(name: str, part: Callable[[], None], stop: threading.Event) -> None:
    wait, failures = 0.0, 0
    while not stop.wait(wait):
        started, cause, bug = monotonic(), "it ended", None
        try:
            part()
        except (NewsloomError, OSError) as error:
            cause = str(error)
        except BaseException as error:  # uvicorn fails with SystemExit
            cause, bug = repr(error), error
        failures = 1 if monotonic() - started > _LONGEST_WAIT else failures + 1
        wait = backoff(failures, _FIRST_WAIT, _LONGEST_WAIT)
        if not stop.is_set():
            log.error("%s failed, and starts again in %g s: %s", name, wait, cause, exc_info=bug)


def last_night(now: float, hour: int, zone: tzinfo) -> float:
    """The latest moment at which it was that hour. A day that has it twice counts the first."""
    today = datetime.fromtimestamp(now, zone).replace(hour=hour, minute=0, second=0, microsecond=0, fold=0)
    return (today if today.timestamp() <= now else today - timedelta(days=1)).timestamp()


def recluster_nightly(
    database: Database, settings: Settings, stop: threading.Event, say: Callable[[str], None]
) -> None:
    settled, wait, failures = 0.0, 0.0, 0
    while not stop.wait(wait):
        night, wait = last_night(time.time(), settings.nightly_hour, settings.zone), _CHECK_SECONDS
        if night == settled or not _is_due(database, night):
            settled, failures = night, 0
            continue
        say("re-clustering")
        ended = _recluster(settings, stop)
        if ended.returncode == 0:
            report = json.loads(ended.stdout)
            say(f"re-clustered {count(report['articles'], 'article')}: {report['moved']:,} moved")
        elif not stop.is_set():
            killed = f"it was killed by signal {-ended.returncode}"
            log.error("re-clustering failed: %s", killed if ended.returncode < 0 else _last_line(ended.stderr))
            failures += 1
            wait = backoff(failures, _FIRST_RETRY, _LONGEST_RETRY)


def _is_due(database: Database, night: float) -> bool:
    """A run by hand or by another process counts. So does one that stopped because it would move too much."""
    with database.reading() as connection:
        over = (run.started_at for run in runs.latest_runs(connection, _RUNS_READ) if run.state in ("done", "stopped"))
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


def _poll(database: Database, settings: Settings, stop: threading.Event, say: Callable[[str], None]) -> None:
    from streams.feeds.collector import Collector  # slow to import, so the page is served meanwhile

    Collector(database, settings, stop, say).run()


def run(
    loom: Client, database: Database, settings: Settings, stop: threading.Event, say: Callable[[str], None]
) -> None:
    """What cannot work at all, such as a port that is taken, is an error at once."""
    app = create_app(loom, settings, under_run=True)
    database.prepare()
    with listen(settings, say) as listener:
        say(f"Re-clustering is at {settings.nightly_hour:02}:00 {settings.timezone}. Stop with Ctrl-C.")
        parts: dict[str, Callable[[], None]] = {
            "serving": lambda: serve_until(stop, app, listener),
            "polling": lambda: _poll(database, settings, stop, say),
            "alerting": lambda: loom.watches.keep_delivering(stop),
            "the nightly schedule": lambda: recluster_nightly(database, settings, stop, say),
        }
        supervise(parts, stop)

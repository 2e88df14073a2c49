"""What `run` runs."""

import threading
from collections.abc import Callable

from newsloom import Newsloom, lazy
from newsloom.running.nightly import recluster_nightly
from newsloom.running.supervisor import supervise
from newsloom.web.app import create_app
from newsloom.web.server import listen, serve_until
from storage.database import Database
from streams.settings import Settings


def run(
    loom: Newsloom, database: Database, settings: Settings, stop: threading.Event, say: Callable[[str], None]
) -> None:
    """What cannot work at all, such as a port that is taken, is an error at once."""
    app = create_app(loom, settings, under_run=True)
    database.prepare()
    with listen(settings, say) as listener:
        say(f"Re-clustering is at {settings.nightly_hour:02}:00 {settings.timezone}. Stop with Ctrl-C.")
        parts: dict[str, Callable[[], None]] = {
            "serving": lambda: serve_until(stop, app, listener),
            "polling": lambda: lazy.collector.Collector(database, settings, stop, say).run(),
            "alerting": lambda: loom.watches.keep_delivering(stop),
            "the nightly schedule": lambda: recluster_nightly(database, settings, stop, say),
        }
        supervise(parts, stop)

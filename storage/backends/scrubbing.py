"""Clears what deleted text leaves behind in a SQLite file. In Postgres, vacuuming does that."""

import math
import time

from storage.database import Database
from storage.schema import FULL_TEXT

_PAGES_AT_ONCE = 500


def scrub(database: Database, seconds: float = math.inf) -> None:
    """The search index forgets a word only when it merges its segments. That goes in steps, so others can write."""
    if not database.is_file:
        return
    deadline, pages, merged = time.monotonic() + seconds, -_PAGES_AT_ONCE, True  # a negative number starts a full merge
    while merged and time.monotonic() < deadline:
        with database.writing() as connection:
            before = connection.exec_driver_sql("SELECT total_changes()").scalar_one()
            connection.exec_driver_sql(f"INSERT INTO {FULL_TEXT} ({FULL_TEXT}, rank) VALUES ('merge', {pages})")
            merged = connection.exec_driver_sql("SELECT total_changes()").scalar_one() - before > 1
        pages = _PAGES_AT_ONCE
    database.empty_journal()

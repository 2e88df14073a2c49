"""Has Postgres merge its search index on a second connection, while the writer goes on."""

import threading
from contextlib import suppress

from matcher.errors import NewsloomError
from storage.backends import fulltext
from storage.database import Database

_ARTICLES = 750  # more at once is cheaper, but each search reads all that is pending


class IndexMerger:
    def __init__(self, database: Database) -> None:
        self._database, self._pending = database, 0
        self._thread: threading.Thread | None = None

    def note(self, articles: int) -> None:
        self._pending += articles
        if self._pending >= _ARTICLES and not self._database.is_file and not (self._thread and self._thread.is_alive()):
            self._pending, self._thread = 0, threading.Thread(target=self._merge)
            self._thread.start()

    def wait(self) -> None:
        if self._thread:
            self._thread.join()

    def _merge(self) -> None:
        """Only the index's owner may. For others, Postgres does it in its own time."""
        with suppress(NewsloomError), self._database.writing() as connection:
            fulltext.merge_pending(connection)

"""The database as a whole: its schema, its change log and its export."""

from collections.abc import Callable, Iterator
from typing import Any

from newsloom.api import arguments
from newsloom.api.arguments import MAX_PAGE
from newsloom.api.base import Base
from storage import changes, export
from storage.lists import MAX_INTEGER
from storage.views import Change, Page


class Contents(Base):
    def migrate(self, *, progress: Callable[[str], None] = lambda _: None) -> tuple[str | None, str]:
        """Create or upgrade the schema and the search index. Returns the schema's version before and after."""
        return self._database.migrate(progress)

    def changes(self, after: int = 0, *, limit: int = MAX_PAGE) -> Page[Change]:
        """The change log after this sequence number. `next` is None when there is no more for now."""
        after, limit = arguments.within("after", after, 0, MAX_INTEGER), arguments.within("limit", limit)
        with self._database.reading() as connection:
            found = changes.changes_after(connection, after, limit + 1)
        return Page(found[:limit], str(found[limit - 1].seq) if len(found) > limit else None)

    def last_change(self) -> int:
        with self._database.reading() as connection:
            return changes.last_seq(connection)

    def export(self) -> Iterator[dict[str, Any]]:
        """Every article as read, with its place and its story's links. A namespace, if set, narrows it."""
        with self._database.reading() as connection:
            yield from export.export(connection, self._settings.namespace or None)

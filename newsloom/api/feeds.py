"""`Newsloom.feeds`: the feeds that `run` polls."""

from os import PathLike
from pathlib import Path

from newsloom.api import arguments
from newsloom.render.opml import opml
from storage import feeds
from storage.database import Database
from storage.feeds import Feed
from storage.views import Page
from streams.reports import FeedImport
from streams.settings import Settings
from streams.sources.refusals import MAX_FEEDS


class Feeds:
    """Pass `trusted=False` with what a stranger gave: it must then lead to a public address."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings

    def add(self, url: str, *, full_text: bool | None = None, trusted: bool = True) -> Feed:
        """A feed, or a page that offers one. A URL that does not answer now is stored with its error.

        A stored feed keeps its password and its `full_text`, unless new ones are given.
        """
        from streams.feeds import subscribing

        return subscribing.add(self._database, self._settings, url, full_text=full_text, trusted=trusted)

    def list(self, *, limit: int = MAX_FEEDS, cursor: str | None = None) -> Page[Feed]:
        """In the order in which they were added; by default all."""
        with self._database.reading() as connection:
            return feeds.list_feeds(connection, arguments.within("limit", limit, most=MAX_FEEDS), cursor)

    def remove(self, feed: int | str) -> Feed:
        """By its id or its URL. Its articles stay."""
        with self._database.reading() as connection:
            found = feeds.feed(connection, feed.strip() if isinstance(feed, str) else feed)
        with self._database.writing() as connection:
            feeds.lock(connection)
            feeds.remove(connection, found.id)
        return found

    def import_opml(
        self, file: str | PathLike[str] | bytes, *, full_text: bool = False, trusted: bool = True
    ) -> FeedImport:
        """From the path of a list, or its bytes. Nothing is fetched."""
        from streams.feeds import subscribing

        given = file if isinstance(file, bytes) else Path(file)
        return subscribing.import_list(self._database, given, full_text=full_text, trusted=trusted)

    def export_opml(self) -> str:
        """Without passwords, but with any tokens in the URLs."""
        return opml(self.list())

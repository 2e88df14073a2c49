"""Adds feeds to the database, from an address or from an OPML list."""

import io
from pathlib import Path

from matcher.errors import BadQueryError, ConflictError
from storage import feeds
from storage.database import Connection, Database
from storage.feeds import Feed, Location
from streams.feeds.discovery import discover
from streams.feeds.report import FeedImport
from streams.settings import Settings
from streams.sources.fetching.client import parsed_url, shown_url
from streams.sources.fetching.guard import FetchError
from streams.sources.files import display_name, opened
from streams.sources.formats.feeds import opml_rows, root_of
from streams.sources.formats.rows import Subscription
from streams.sources.limits import MAX_FEED_BYTES, MAX_FEEDS
from streams.sources.refusals import BrokenFileError
from streams.sources.text import Text

_MAX_URL_CHARS = 2000


def location(address: str, *, trusted: bool) -> Location:
    parsed_url(address)
    if len(address) > _MAX_URL_CHARS or not address.isprintable():
        raise FetchError(f"an address must be at most {_MAX_URL_CHARS:,} printable characters")
    return Location(shown_url(address), address, trusted)


def add(database: Database, settings: Settings, given: str, *, full_text: bool, trusted: bool) -> Feed:
    found = discover(given, settings, trusted=trusted)
    try:
        where = location(found.address, trusted=found.trusted)
    except FetchError as error:
        raise BadQueryError(f"cannot add the feed: {error}") from None
    with database.writing() as connection:
        feeds.lock(connection)
        if feed_id := feeds.id_at(connection, where.url):
            feeds.renew(connection, feed_id, where, full_text=full_text)
        else:
            feed_id = feeds.add(connection, where, found.title, full_text=full_text)
            _check_count(connection)
        if found.failure:
            feeds.note_failure(connection, feed_id, found.failure)
        return feeds.feed(connection, feed_id)


def import_list(database: Database, opml: Path | bytes, *, full_text: bool, trusted: bool) -> FeedImport:
    """Nothing is fetched. A feed that is stored already stays as it is."""
    listed, report = _listed(opml), FeedImport()
    with database.writing() as connection:
        feeds.lock(connection)
        for each in listed:
            try:
                where = location(each.url, trusted=trusted)
            except FetchError as error:
                report.refusals.append(f"{each.url.rpartition('@')[2][:200]}: {error}")
                continue
            if feeds.id_at(connection, where.url):
                report.repeated += 1
            else:
                feeds.add(connection, where, each.title.removeprefix(where.url), full_text=full_text)
                report.added += 1
        _check_count(connection)
    return report


def _listed(opml: Path | bytes) -> list[Subscription]:
    name = "the list" if isinstance(opml, bytes) else display_name(str(opml))
    try:
        with io.BufferedReader(io.BytesIO(opml)) if isinstance(opml, bytes) else opened(str(opml)) as content:
            text = Text(content, name).whole(MAX_FEED_BYTES)
        if root_of(text) != "opml":
            raise BadQueryError(f"{name}: not OPML")
        return [row for row in opml_rows(text, name) if isinstance(row, Subscription)]
    except BrokenFileError as error:
        raise BadQueryError(str(error)) from None


def _check_count(connection: Connection) -> None:
    if feeds.count(connection) > MAX_FEEDS:
        raise ConflictError(f"nothing was added: a database holds at most {MAX_FEEDS:,} feeds")

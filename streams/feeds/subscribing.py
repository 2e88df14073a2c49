"""Adds feeds to the database, from an address or from an OPML list."""

import io
import re
from pathlib import Path

from matcher.errors import BadQueryError, ConflictError, KeyedText
from storage import feeds
from storage.database import Connection, Database
from storage.feed_addresses import HIDDEN, public_url, without_password
from storage.feeds import Feed, Location
from streams.feeds.client import parsed_url, with_password_of
from streams.feeds.discovery import Found, discover
from streams.feeds.guard import FetchError
from streams.reports import FeedImport
from streams.settings import Settings
from streams.sources.files import display_name, opened
from streams.sources.formats.feeds import opml_rows, root_of
from streams.sources.formats.rows import Subscription
from streams.sources.refusals import MAX_FEED_BYTES, MAX_FEEDS, BrokenFileError
from streams.sources.text import Text

_MAX_URL_CHARS = 2000
_AS_READERS_SEE_IT = re.compile(rf"{HIDDEN}[^#]*#\d+$")


def location(address: str, *, trusted: bool) -> Location:
    parsed_url(address)
    if len(address) > _MAX_URL_CHARS or not address.isprintable():
        raise FetchError("an address must be at most {most:,} printable characters", most=_MAX_URL_CHARS)
    if _AS_READERS_SEE_IT.search(address):
        raise FetchError("a part of this address is hidden; `newsloom feeds list` shows all of it")
    return Location(address, trusted)


def add(database: Database, settings: Settings, given: str, *, full_text: bool | None, trusted: bool) -> Feed:
    """A feed that is stored already keeps its password and its `full_text`, unless new ones are given."""
    given = given.strip()
    with database.writing() as connection:  # which creates a new database, as reading would not
        feeds.lock(connection)
        feed_id = feeds.ids_by_url(connection).get(given)
        if feed_id and _is_listed_as(given, feed_id, stored := feeds.location_of(connection, feed_id)):
            feeds.renew(connection, feed_id, stored._replace(trusted=stored.trusted or trusted), full_text=full_text)
            return feeds.feed(connection, feed_id)
    found = Found(given, trusted) if _AS_READERS_SEE_IT.search(given) else discover(given, settings, trusted=trusted)
    try:
        where = location(found.address, trusted=found.trusted)
    except FetchError as error:
        raise BadQueryError("cannot add the feed: {error}", error=error) from None
    with database.writing() as connection:
        feeds.lock(connection)
        failure = found.failure
        if feed_id := feeds.ids_by_url(connection).get(without_password(where.address)):
            stored = feeds.location_of(connection, feed_id)
            if _has_password(stored) and not _has_password(where):
                where = where._replace(address=_with_password(stored.address, where.address))
                failure = None  # it was asked without its password
            feeds.renew(connection, feed_id, where, full_text=full_text)
        else:
            feed_id = feeds.add(connection, where, found.title, full_text=bool(full_text))
            _check_count(connection)
        if failure:
            feeds.note_failure(connection, feed_id, failure)
        return feeds.feed(connection, feed_id)


def _is_listed_as(given: str, feed_id: int, stored: Location) -> bool:
    return given in (without_password(stored.address), public_url(stored.address, feed_id))


def _has_password(where: Location) -> bool:
    return without_password(where.address) != where.address


def _with_password(stored: str, address: str) -> str:
    return stored if without_password(stored) == address else with_password_of(stored, address)


def import_list(database: Database, opml: Path | bytes, *, full_text: bool, trusted: bool) -> FeedImport:
    """Nothing is fetched. A feed that is stored already stays as it is."""
    listed, report = _listed(opml), FeedImport()
    with database.writing() as connection:
        feeds.lock(connection)
        known = set(feeds.ids_by_url(connection))
        for each in listed:
            if (url := without_password(each.url)) in known:
                report.repeated += 1
                continue
            try:
                feeds.add(connection, location(each.url, trusted=trusted), each.title, full_text=full_text)
            except FetchError as error:
                shown = public_url(each.url).rpartition("@")[2][:200]
                report.refusals.append(KeyedText("{url}: {cause}", url=shown, cause=error.keyed_text()))
                continue
            known.add(url)
            report.added += 1
        _check_count(connection)
    return report


def _listed(opml: Path | bytes) -> list[Subscription]:
    name = "the list" if isinstance(opml, bytes) else display_name(str(opml))
    try:
        with io.BufferedReader(io.BytesIO(opml)) if isinstance(opml, bytes) else opened(str(opml)) as content:
            text = Text(content, name).whole(MAX_FEED_BYTES)
        if root_of(text) != "opml":
            raise BadQueryError("{name}: not OPML", name=name)
        return [row for row in opml_rows(text, name) if isinstance(row, Subscription)]
    except BrokenFileError as error:
        raise BadQueryError(str(error)) from None


def _check_count(connection: Connection) -> None:
    if feeds.count(connection) > MAX_FEEDS:
        raise ConflictError("nothing was added: a database holds at most {max_feeds:,} feeds", max_feeds=MAX_FEEDS)

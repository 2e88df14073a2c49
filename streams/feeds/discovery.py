"""From an address that a person gave to a feed: the address itself, or one that its page offers."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from html.parser import HTMLParser
from itertools import islice
from typing import NamedTuple
from urllib.parse import urljoin

from matcher.article import Article
from matcher.errors import BadQueryError, NewsloomError
from storage.feed_addresses import public_url
from streams.feeds.client import Response, fetch, parsed_url, with_password_of
from streams.feeds.feed_reader import rows_of, text_in, title_of
from streams.feeds.guard import FetchError, PrivateAddressError, UnknownHostError
from streams.settings import Settings
from streams.sources.formats.feeds import root_of, without_feed_scheme
from streams.sources.formats.rows import Subscription
from streams.sources.ordering import Spool
from streams.sources.records import Reading
from streams.sources.refusals import MAX_FEED_BYTES

_FEED_TYPE = re.compile(r"rss|atom|rdf|feed|^(?:text|application)/(?:xml|json)", re.I)
_FEED_LINK = re.compile(r"\b(?:rss2?|atom|feeds?)\b", re.I)
_USUAL_PATHS = ("feed", "rss", "rss.xml", "atom.xml", "feed.xml", "index.xml")
_MOST_OF_A_KIND = 5
_ROWS_TRIED = 1000


class Found(NamedTuple):
    address: str
    trusted: bool  # it is on the host that the operator named
    title: str = ""
    failure: str | None = None  # it cannot be fetched now, so what it is remains to be seen


class _Links(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.base = ""
        self.declared: list[str] = []
        self.likely: list[str] = []
        with suppress(AssertionError):  # which some broken markup raises
            self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = {name: (value or "").strip() for name, value in attrs}
        href, relations = named.get("href", ""), named.get("rel", "").lower().split()
        if tag == "base":
            self.base = self.base or href
        elif tag == "link" and {"alternate", "feed"} & {*relations} and _FEED_TYPE.search(named.get("type", "")):
            self.declared.append(href)
        elif tag == "a" and _FEED_LINK.search(href):
            self.likely.append(href)


def discover(given: str, settings: Settings, *, trusted: bool) -> Found:
    """With `trusted`, the given host may be private. Without a scheme, it may be no address at all, and must answer."""
    given = without_feed_scheme(given.strip())
    guessed = "://" not in given
    for address in [f"https://{given}", f"http://{given}"] if guessed else [given]:
        try:
            parsed_url(address)
        except FetchError as error:
            raise BadQueryError("cannot add the feed: {error}", error=error) from None
        try:
            return _feed_at(address, settings, trusted)
        except NewsloomError as error:
            if isinstance(error, PrivateAddressError) or not isinstance(error, FetchError):
                raise BadQueryError("{public_url}: {error}", public_url=public_url(address), error=error) from None
            failure = error.keyed_text()
            is_unchecked = isinstance(error, UnknownHostError) and not (trusted or settings.allow_private)
    if guessed:
        raise BadQueryError(
            "{public_url}: {failure}", public_url=public_url(address).partition("//")[2], failure=failure
        )
    if is_unchecked:
        raise BadQueryError("{public_url}: {failure}", public_url=public_url(address), failure=failure)
    return Found(given, trusted, failure=failure)


def _feed_at(address: str, settings: Settings, trusted: bool) -> Found:
    named = parsed_url(address).host if trusted else None

    def get(url: str, seconds: float) -> Response:
        return fetch(url, lambda host: settings.allow_private or host == named, seconds=seconds, limit=MAX_FEED_BYTES)

    response = get(address, settings.fetch_seconds)
    head = text_in(response).head
    if root_of(head) == "opml":
        raise BadQueryError("this is a list of feeds: save it, and import the file")
    if not _is_feed(head):
        if head.lstrip().startswith("<"):
            url, response = _offered_by(response, address, get, time.monotonic() + 2 * settings.fetch_seconds)
            return Found(url, parsed_url(url).host == named, title_of(response))
        if not _has_articles(response, Reading.of(settings)):
            raise BadQueryError("this is neither a feed nor a web page")
    return Found(address, trusted, title_of(response))


def _offered_by(
    page: Response, address: str, get: Callable[[str, float], Response], deadline: float
) -> tuple[str, Response]:
    links, causes = _Links(text_in(page).whole(MAX_FEED_BYTES)), []
    declared = sorted(links.declared, key=lambda href: "comments" in href)[:_MOST_OF_A_KIND]
    usual = [start + path for start in ("", "/") for path in _USUAL_PATHS]
    tried = set()
    for href in (*declared, *list(dict.fromkeys(links.likely))[:_MOST_OF_A_KIND], *usual):
        try:
            url = with_password_of(address, urljoin(urljoin(page.url, links.base), href))
            if url not in tried and (left := deadline - time.monotonic()) > 0:
                tried.add(url)
                if _is_feed(text_in(response := get(url, left / 2)).head):
                    return url, response
        except (NewsloomError, ValueError) as error:
            if href in declared:
                shown = public_url(href)[:200]
                causes.append(BadQueryError("its feed {url} cannot be had: {cause}", url=shown, cause=error))
    raise causes[0] if causes else BadQueryError("this is a web page, and it offers no feed")


def _has_articles(response: Response, reading: Reading) -> bool:
    """As JSON Lines or CSV, which `ingest` takes too."""
    spool = Spool(reading, lambda _: None)
    rows = (row for row in rows_of(response.url, response, reading) if not isinstance(row, Subscription))
    with suppress(NewsloomError):
        for _ in spool.add(response.url, islice(rows, _ROWS_TRIED)):
            pass
    return any(isinstance(item, Article) for item in list(spool))


def _is_feed(head: str) -> bool:
    if head.lstrip().startswith("{"):
        return "jsonfeed.org" in head
    return head.lstrip().startswith("<") and root_of(head) not in (None, "opml")

"""Polls one feed, and remembers enough to give only what is new in it."""

import io
import json
import random
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from matcher.article import Article
from matcher.errors import NewsloomError, translatable
from storage.feed_addresses import field_without, public_url, tokens_in
from streams.feeds.client import MayBePrivate, Response, fetch
from streams.feeds.full_text import with_full_text
from streams.feeds.guard import FetchError, GoneError
from streams.settings import Settings
from streams.sources.files import DAMAGE, decompressed, suffix_of
from streams.sources.formats.detection import read_rows
from streams.sources.formats.pages import without_markup
from streams.sources.formats.rows import Row, Rows, Subscription
from streams.sources.ordering import Spool
from streams.sources.records import Notify, Reading, feed_facts, fingerprint
from streams.sources.refusals import MAX_FEED_BYTES, BrokenFileError, Refusal
from streams.sources.text import Text

_MOST_POSTPONED = 1000
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_FIRST_ITEM = re.compile(r"<(?:item|entry)[\s>]")
_TITLE = re.compile(r"<title\b[^<>]{0,200}>\s*+(?:<!\[CDATA\[)?(.{0,500}?)(?:\]\]>)?\s*+</title>", re.S)


class Poll(NamedTuple):
    url: str  # the feed's name
    items: list[Article | Refusal]  # those that the poll before did not have
    failure: str | None
    title: str = ""
    moved_to: str | None = None
    is_gone: bool = False
    retry_after: float | None = None


class FeedReader:
    def __init__(
        self,
        name: str,
        url: str,
        may_be_private: MayBePrivate,
        settings: Settings,
        reading: Reading,
        notify: Notify,
        *,
        full_text: bool,
        on_listed: Callable[[str], None] | None = None,
    ) -> None:
        """`name` is its first address, and may hold a token. `on_listed` gets the feeds that an OPML list names."""
        self.name, self.shown, self._url = name, public_url(name), url
        self._settings, self._reading, self._notify = settings, reading, notify
        self._full_text, self._on_listed = full_text, on_listed
        self._fetch = partial(
            fetch, may_be_private=may_be_private, seconds=settings.fetch_seconds, limit=MAX_FEED_BYTES
        )
        self._postponed: list[Article] = []  # teasers whose hosts were busy
        self._pages: dict[str, str] = {}  # from an article's URL to its link, if that has a secret
        self.forget()

    def forget(self) -> None:
        """The next poll gives every item again."""
        self._conditions: dict[str, str] = {}
        self._seen: set[object] = set()

    def poll(self, *, is_last: bool) -> Poll:
        """The last poll waits for the pages of a busy host. Any other leaves them to the next."""
        try:
            poll = self._fetched()
            return poll._replace(items=self._completed(poll.items, is_last)) if self._full_text else poll
        except Exception as error:  # a parser's bug on one stranger's feed must not end the others
            self.forget()
            return Poll(self.name, [], f"cannot be read: {type(error).__name__}: {error}")

    def _fetched(self) -> Poll:
        try:
            response = self._fetch(self._url, headers=self._conditions)
            poll = self._new_in(response) if response.status == 200 else Poll(self.name, [], None)
            if response.moved_to and not poll.failure and self._works(response.moved_to):
                self._url = response.moved_to
                return poll._replace(moved_to=response.moved_to)
        except FetchError as error:
            is_gone = isinstance(error, GoneError)
            return Poll(self.name, [], error.keyed_text(), is_gone=is_gone, retry_after=error.retry_after)
        return poll

    def _completed(self, items: list[Article | Refusal], is_last: bool) -> list[Article | Refusal]:
        """With their full texts, and with the postponed teasers whose pages have now been had."""
        newer = {(item.namespace, item.id) for item in items if isinstance(item, Article)}
        earlier = [each for each in self._postponed if (each.namespace, each.id) not in newer]
        random.shuffle(earlier)  # so that a page that is always refused does not keep the others waiting
        busy: list[Article] = []
        done = list(
            with_full_text(
                [*items, *earlier],
                self._settings,
                self._notify,
                page_of=lambda url: self._pages.get(url, url),
                postpone=None if is_last else busy.append,
            )
        )
        if busy and not self._postponed:
            self._notify(f"{self.shown}: a server is busy, so {len(busy):,} of its pages will be fetched later")
        self._postponed = busy[:_MOST_POSTPONED]
        self._pages = {each.url: self._pages[each.url] for each in busy if each.url and each.url in self._pages}
        retried = zip(earlier, done[len(items) :], strict=True)
        return done[: len(items)] + [full for teaser, full in retried if full is not teaser]

    def _works(self, url: str) -> bool:
        """A new address may need a cookie that only the old one sets, or be another at each request."""
        with suppress(NewsloomError):
            response = self._fetch(url, headers=self._conditions)
            if response.status == 200:
                next(rows_of(self.name, response, self._reading), None)
            return not response.moved_to
        return False

    def _new_in(self, response: Response) -> Poll:
        spool, failure = Spool(self._reading, self._notify), None
        try:
            for _ in spool.add(self.shown, self._records(response)):
                pass
        except NewsloomError as error:
            text, place = error.keyed_text(), f"{self.shown}: "
            failure = text.removeprefix(place) if text.startswith(place) else text
        if not failure:
            self._conditions = {ask: response.headers[h] for h, ask in _VALIDATORS.items() if h in response.headers}
        items = list(spool)
        title = "" if failure else title_of(response)
        before, self._seen = self._seen, set(map(_version, items)) | (self._seen if failure else set())
        return Poll(self.name, [item for item in items if _version(item) not in before], failure, title)

    def _records(self, response: Response) -> Iterator[Row | Refusal]:
        tokens = tokens_in(self.name, self._url, response.url)
        for row in rows_of(self.name, response, self._reading):
            if isinstance(row, Refusal):
                content = row.content
                for token in tokens:
                    content = content.replace(token.encode(), b"")
                yield replace(row, content=content)
            elif not isinstance(row, Subscription):
                if isinstance(row.record, dict):
                    self._hide(tokens, row.record)
                yield row
            elif self._on_listed:
                self._on_listed(row.url)
            else:
                raise BrokenFileError(translatable("this is a list of feeds: import it"))

    def _hide(self, tokens: set[str], record: dict[str, Any]) -> None:
        """Takes the tokens out of a record, and remembers the link that its page must be fetched by."""
        link = feed_facts(record).pop("link", record.get("url"))
        for name, value in record.items():
            if isinstance(value, str):
                record[name] = field_without(name, value, tokens)
        if self._full_text and isinstance(link, str) and link != (url := record.get("url")):
            self._pages[str(url).strip()] = link


def rows_of(url: str, response: Response, reading: Reading) -> Rows:
    # The name of a script says nothing of what it serves.
    suffix = "jsonl" if suffix_of(url.partition("?")[0]) == "jsonl" else ""
    name = public_url(url)
    for row in read_rows(
        _unpacked(response), name, suffix, reading, lambda _: None, label=response.charset, base=response.url
    ):
        if not isinstance(row, Subscription) and row.origin == name:
            raise BrokenFileError(translatable("this is a web page, and not a feed"))
        yield row


def text_in(response: Response) -> Text:
    return Text(_unpacked(response), public_url(response.url), label=response.charset)


def title_of(response: Response) -> str:
    """The feed's own, if it gives one before its items."""
    head = text_in(response).head
    if head.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            return str(json.loads(response.body).get("title") or "")
    found = _TITLE.search(_FIRST_ITEM.split(head, 1)[0])
    return without_markup(found[1]) if found else ""


def _unpacked(response: Response) -> io.BufferedReader:
    try:
        with decompressed(io.BufferedReader(io.BytesIO(response.body))) as content:
            body = content.read(MAX_FEED_BYTES + 1)
    except DAMAGE as error:
        raise BrokenFileError(f"damaged or cut short: {error}") from None
    if not 0 < len(body) <= MAX_FEED_BYTES:
        raise BrokenFileError("the answer unpacks to over the limit" if body else "the answer is empty")
    return io.BufferedReader(io.BytesIO(body))


def _version(item: Article | Refusal) -> object:
    return item.content if isinstance(item, Refusal) else (item.namespace, item.id, fingerprint(item.record))

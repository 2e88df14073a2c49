"""Replaces teasers with the articles that they link to."""

import io
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import islice

from matcher.article import Article
from storage.feed_addresses import without_password
from storage.records import IMAGE_FIELD
from streams.feeds.client import fetch
from streams.feeds.guard import BusyError, FetchError
from streams.feeds.hosts import AT_ONCE_PER_HOST, host_for
from streams.settings import Settings
from streams.sources.formats.pages import page_record
from streams.sources.placeholders import PLACEHOLDER_FIELD, is_notice_page, is_real_text
from streams.sources.records import Notify
from streams.sources.refusals import MAX_RECORD_BYTES, Refusal
from streams.sources.text import Text
from streams.sources.words import overlap

_TEASER_CHARS = 1500
_ON_THE_SUBJECT = 0.15
_CHUNK = 64


def with_full_text(
    items: Iterable[Article | Refusal],
    settings: Settings,
    notify: Notify,
    *,
    page_of: Callable[[str], str] = lambda url: url,
    postpone: Callable[[Article], None] | None = None,
) -> Iterator[Article | Refusal]:
    """In the same order. Where a page cannot be had, or is not the article, the teaser stays.

    `page_of` gives the address to fetch for an article's URL. With `postpone`, a busy host is not waited for, and its
    teasers are handed to that too.
    """
    give_up = threading.Event()
    if postpone:
        give_up.set()

    def complete(item: Article | Refusal) -> Article | Refusal:
        if isinstance(item, Refusal) or not item.url or len(item.text) > _TEASER_CHARS or "teaser" in item.record:
            return item
        try:
            text, image = _full_text(item, page_of(item.url), settings, give_up)
        except FetchError as error:
            if postpone and isinstance(error, BusyError):
                postpone(item)
            else:
                notify(f"{without_password(item.url)[:200]}: kept the teaser: {error}")
            return item
        if image and not item.image:
            item = replace(item, image=image, record=item.record | {IMAGE_FIELD: image})
        if len(text) <= len(item.text):
            return item
        record = {name: value for name, value in item.record.items() if name != PLACEHOLDER_FIELD}
        return replace(item, text=text, record=record | {"text": text, "teaser": item.text})

    remaining = iter(items)
    with ThreadPoolExecutor(AT_ONCE_PER_HOST) as pool:
        try:
            while chunk := list(islice(remaining, _CHUNK)):
                yield from pool.map(complete, chunk)
        finally:
            give_up.set()  # or Ctrl-C would wait for a busy host


def _full_text(teaser: Article, url: str, settings: Settings, give_up: threading.Event) -> tuple[str, str | None]:
    """With the page's picture."""
    get = partial(fetch, url, lambda _: settings.allow_private, seconds=settings.fetch_seconds, limit=MAX_RECORD_BYTES)
    response = host_for(url).request(get, give_up)
    if "html" not in response.headers.get("Content-Type", "html"):
        raise FetchError("not a web page")
    page = Text(io.BytesIO(response.body), "the page", label=response.charset).whole(MAX_RECORD_BYTES)
    record = page_record(page.encode(errors="replace").decode(), teaser.url)
    title, text = str(record.get("title", "")), str(record.get("text", ""))
    if is_notice_page(title, text) or (text and not is_real_text(text, teaser.title)):
        raise FetchError("the page is a notice, not the article: {start!r}", start=(title or text)[:60])
    # That catches a wall in any wording and language.
    if len(text) > len(teaser.text) and overlap(f"{teaser.title} {teaser.text}", text) < _ON_THE_SUBJECT:
        raise FetchError("the page is about something else: {start!r}", start=text[:60])
    return text, record.get(IMAGE_FIELD)

"""Replaces teasers with the articles that they link to."""

import io
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice

from matcher.article import Article
from streams.settings import Settings
from streams.sources.decoding import Text
from streams.sources.fetching.client import fetch, shown_url
from streams.sources.fetching.guard import FetchError
from streams.sources.formats.pages import page_record
from streams.sources.limits import MAX_RECORD_BYTES
from streams.sources.records import Notify
from streams.sources.refusals import Refusal

_TEASER_CHARS = 1500
_AT_ONCE = 4
_CHUNK = 64


def with_full_text(
    items: Iterable[Article | Refusal], settings: Settings, notify: Notify
) -> Iterator[Article | Refusal]:
    """In the same order. Where a page cannot be had, the teaser stays."""

    def complete(item: Article | Refusal) -> Article | Refusal:
        if isinstance(item, Refusal) or not item.url or len(item.text) > _TEASER_CHARS or "teaser" in item.record:
            return item
        try:
            text = _article_at(item.url, settings)
        except FetchError as error:
            notify(f"{shown_url(item.url)[:200]}: kept the teaser: {error}")
            return item
        if len(text) <= len(item.text):
            return item
        return replace(item, text=text, record=item.record | {"text": text, "teaser": item.text})

    remaining = iter(items)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        while chunk := list(islice(remaining, _CHUNK)):
            yield from pool.map(complete, chunk)


def _article_at(url: str, settings: Settings) -> str:
    response = fetch(url, lambda _: settings.allow_private, seconds=settings.fetch_seconds, limit=MAX_RECORD_BYTES)
    if "html" not in response.headers.get("Content-Type", "html"):
        raise FetchError("not a web page")
    page = Text(io.BytesIO(response.body), url, label=response.charset).whole(MAX_RECORD_BYTES)
    return str(page_record(page.encode(errors="replace").decode()).get("text", ""))

"""Fetches feeds, once or again and again. Each has a thread, so that a dead one holds up no other."""

import io
import queue
import random
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from matcher.article import Article
from matcher.errors import NewsloomError
from streams.settings import Settings
from streams.sources.fetching.client import Response, fetch, parsed_url, shown_url
from streams.sources.fetching.full_text import with_full_text
from streams.sources.fetching.guard import FetchError
from streams.sources.files import decompressed, suffix_of
from streams.sources.formats.detection import read_rows
from streams.sources.formats.rows import Row, Subscription
from streams.sources.limits import MAX_FEED_BYTES, MAX_FEEDS
from streams.sources.ordering import Spool
from streams.sources.records import Notify, Reading, fingerprint
from streams.sources.refusals import BrokenFileError, Refusal

_AT_ONCE = 128
_LONGEST_BACKOFF = 6 * 3600
_LONGEST_RETRY_AFTER = 24 * 3600
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class Poll(NamedTuple):
    url: str
    items: list[Article | Refusal]  # those that the poll before did not have
    failure: str | None


def delay_after(failures: int, interval: float, retry_after: float | None) -> float:
    backoff = max(interval, min(interval * 2 ** min(failures, 20), _LONGEST_BACKOFF))
    return max(backoff, min(retry_after or 0, _LONGEST_RETRY_AFTER))


class Poller:
    def __init__(self, settings: Settings, reading: Reading, notify: Notify, *, full_text: bool, watch: bool) -> None:
        self._settings, self._reading, self._notify = settings, reading, notify
        self._full_text, self._watch = full_text, watch
        self._threads: dict[str, threading.Thread] = {}
        self._named_hosts: set[str | None] = set()
        self._polls: queue.Queue[Poll] = queue.Queue(_AT_ONCE)
        self._slots, self._lock, self._closed = threading.Semaphore(_AT_ONCE), threading.Lock(), threading.Event()

    def subscribe(self, url: str, *, by_user: bool) -> None:
        """A host that the user names may be private. One that a server names may not."""
        with self._lock:
            if by_user:
                with suppress(FetchError):
                    self._named_hosts.add(parsed_url(url).host)
            if url in self._threads:
                return
            if len(self._threads) > MAX_FEEDS:
                raise BrokenFileError(f"{shown_url(url)}: over the limit of {MAX_FEEDS:,} feeds")
            self._threads[url] = threading.Thread(target=self._follow, args=[url], daemon=True)
            self._threads[url].start()

    def polls(self, seconds: float) -> Iterator[Poll]:
        """Those that have come in, after waiting at most so long for the first."""
        with suppress(queue.Empty):
            for count in range(_AT_ONCE):
                yield self._polls.get(timeout=0 if count else seconds)

    @property
    def is_busy(self) -> bool:
        with self._lock:
            return any(thread.is_alive() for thread in self._threads.values()) or not self._polls.empty()

    def close(self) -> None:
        self._closed.set()

    def _follow(self, url: str) -> None:
        conditions: dict[str, str] = {}
        seen: set[object] = set()
        failures = 0
        while not self._closed.is_set():
            items: list[Article | Refusal] = []
            failure = retry_after = None
            try:
                with self._slots:
                    seconds = self._settings.fetch_seconds
                    response = fetch(
                        url, self._may_be_private, seconds=seconds, limit=MAX_FEED_BYTES, headers=conditions
                    )
                if response.status == 200:
                    items, failure = self._read(shown_url(url), response)
                    if not failure:
                        conditions = {
                            ask: response.headers[h] for h, ask in _VALIDATORS.items() if h in response.headers
                        }
                    before, seen = seen, set(map(_version, items)) | (seen if failure else set())
                    items = [item for item in items if _version(item) not in before]
                    if self._full_text:
                        items = list(with_full_text(items, self._settings, self._notify))
            except FetchError as error:
                failure, retry_after = str(error), error.retry_after
            except Exception as error:  # a parser's bug on one stranger's feed must not end the others
                failure = f"cannot be read: {type(error).__name__}: {error}"
            failures = failures + 1 if failure else 0
            self._deliver(Poll(shown_url(url), items, failure))
            delay = delay_after(failures, self._settings.poll_seconds, retry_after) * random.uniform(1, 1.1)
            if not self._watch or self._closed.wait(delay):
                return

    def _deliver(self, poll: Poll) -> None:
        while not self._closed.is_set():
            with suppress(queue.Full):
                return self._polls.put(poll, timeout=1)
        return None

    def _may_be_private(self, host: str) -> bool:
        return self._settings.allow_private or host in self._named_hosts

    def _read(self, name: str, response: Response) -> tuple[list[Article | Refusal], str | None]:
        spool, failure = Spool(self._reading, self._notify), None
        try:
            for _ in spool.add(name, self._rows(name, response)):
                pass
        except NewsloomError as error:
            failure = str(error).removeprefix(f"{name}: ")
        return list(spool), failure

    def _rows(self, name: str, response: Response) -> Iterator[Row | Refusal]:
        with decompressed(io.BufferedReader(io.BytesIO(response.body))) as unpacked:
            body = unpacked.read(MAX_FEED_BYTES + 1) if response.body else b""
        if not 0 < len(body) <= MAX_FEED_BYTES:
            raise BrokenFileError("the answer unpacks to over the limit" if body else "the answer is empty")
        # The name of a script says nothing of what it serves.
        suffix = suffix_of(name.partition("?")[0])
        content = io.BufferedReader(io.BytesIO(body))
        for row in read_rows(
            content, name, suffix if suffix == "jsonl" else "", self._reading, lambda _: None, label=response.charset
        ):
            if isinstance(row, Subscription):
                self.subscribe(row.url, by_user=False)
            elif row.origin == name:
                raise BrokenFileError("this is a web page, and not a feed")
            else:
                yield row


def _version(item: Article | Refusal) -> object:
    return item.content if isinstance(item, Refusal) else (item.namespace, item.id, fingerprint(item.record))

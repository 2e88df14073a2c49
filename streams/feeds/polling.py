"""Fetches feeds, once or again and again. Each has a thread, so that a dead one holds up no other."""

import queue
import random
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from storage.feed_addresses import public_url
from streams.feeds.client import AT_ONCE, parsed_url
from streams.feeds.feed_reader import FeedReader, Poll
from streams.feeds.guard import FetchError
from streams.feeds.hosts import LONGEST_RETRY_AFTER
from streams.retrying import backoff
from streams.settings import Settings
from streams.sources.records import Notify, Reading
from streams.sources.refusals import MAX_FEEDS, BrokenFileError

_LONGEST_BACKOFF = 6 * 3600


def delay_after(failures: int, interval: float, retry_after: float | None) -> float:
    """Each failure doubles the interval. A server may ask for a longer wait, but not for a shorter one."""
    doubled = backoff(failures, 2 * interval, _LONGEST_BACKOFF) if failures else 0
    return max(interval, doubled, min(retry_after or 0, LONGEST_RETRY_AFTER))


class Poller:
    def __init__(self, interval: float | None, notify: Notify) -> None:
        """With no interval, each feed is polled once."""
        self._interval, self._notify = interval, notify
        self._following: dict[FeedReader, threading.Event] = {}  # the event ends it
        self._polls: queue.Queue[Poll] = queue.Queue(AT_ONCE)
        self._slots, self._closed = threading.Semaphore(AT_ONCE), False

    def follow(self, reader: FeedReader) -> None:
        self._following[reader] = dropped = threading.Event()
        threading.Thread(target=self._keep_polling, args=[reader, dropped], daemon=True).start()

    def drop(self, reader: FeedReader) -> None:
        if dropped := self._following.get(reader):
            dropped.set()

    def polls(self, seconds: float) -> Iterator[Poll]:
        """Those that have come in, after waiting at most so long for the first."""
        with suppress(queue.Empty):
            for count in range(AT_ONCE):
                yield self._polls.get(timeout=0 if count else seconds)

    @property
    def is_busy(self) -> bool:
        return bool(self._following) or not self._polls.empty()

    def close(self) -> None:
        self._closed = True
        for reader in list(self._following):
            self.drop(reader)

    def _keep_polling(self, reader: FeedReader, dropped: threading.Event) -> None:
        failures = 0
        try:
            while not self._closed:
                with self._slots:
                    if dropped.is_set():
                        return
                    poll = reader.poll(is_last=not self._interval)
                if poll.moved_to:
                    self._notify(f"{reader.shown}: it has moved to {public_url(poll.moved_to)}")
                if poll.is_gone and self._interval:
                    self._notify(f"{reader.shown}: it is gone, and is polled no more")
                self._deliver(poll, dropped)
                if poll.is_gone or not self._interval:
                    return
                failures = failures + 1 if poll.failure else 0
                dropped.wait(delay_after(failures, self._interval, poll.retry_after) * random.uniform(1, 1.1))
        finally:
            del self._following[reader]

    def _deliver(self, poll: Poll, dropped: threading.Event) -> None:
        while not dropped.is_set():
            with suppress(queue.Full):
                return self._polls.put(poll, timeout=1)
        return None


class ListPoller(Poller):
    """Of the feeds that one call names, itself or through OPML lists."""

    def __init__(self, settings: Settings, reading: Reading, notify: Notify, *, full_text: bool, watch: bool) -> None:
        super().__init__(settings.poll_seconds if watch else None, notify)
        self._urls: set[str] = set()
        self._named_hosts: set[str | None] = set()
        self._lock = threading.Lock()
        self._reader = partial(
            FeedReader,
            may_be_private=lambda host: settings.allow_private or host in self._named_hosts,
            settings=settings,
            reading=reading,
            notify=notify,
            full_text=full_text,
            on_listed=partial(self.subscribe, by_user=False),
        )

    def subscribe(self, url: str, *, by_user: bool) -> None:
        """A host that the user names may be private. One that a server names may not."""
        with self._lock:
            if by_user:
                with suppress(FetchError):
                    self._named_hosts.add(parsed_url(url).host)
            if url in self._urls:
                return
            if len(self._urls) > MAX_FEEDS:
                raise BrokenFileError(f"{public_url(url)}: over the limit of {MAX_FEEDS:,} feeds")
            self._urls.add(url)
            self.follow(self._reader(url, url))

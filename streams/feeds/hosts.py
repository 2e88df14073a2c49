"""Paces the requests for pages, across all the feeds of a process."""

import threading
import time
from collections.abc import Callable
from functools import lru_cache

from streams.feeds.client import Response, parsed_url
from streams.feeds.guard import BusyError
from streams.retrying import backoff

AT_ONCE_PER_HOST = 4
LONGEST_RETRY_AFTER = 24 * 3600
_FIRST_PAUSE, _LONGEST_PAUSE = 1, 4096
_LONGEST_WAIT = 60
_MOST_WAITS = 3
_REMEMBERED_HOSTS = 10_000
_lock = threading.Lock()


class Host:
    def __init__(self) -> None:
        self._slots = threading.Semaphore(AT_ONCE_PER_HOST)
        self._resumes_at = 0.0
        self._pauses = 0  # in a row, with no page given between them

    def request(self, send: Callable[[], Response], give_up: threading.Event) -> Response:
        """Sits out a short pause that the host asks for, unless `give_up` is set. Otherwise it is a BusyError."""
        while True:
            with self._slots:
                if (left := self._resumes_at - time.monotonic()) <= 0:
                    try:
                        response = send()
                    except BusyError as error:
                        self._pause(error.retry_after)
                        continue
                    if self._resumes_at <= time.monotonic():
                        self._pauses = 0
                    return response
            if left > _LONGEST_WAIT or self._pauses > _MOST_WAITS or give_up.wait(left):
                raise BusyError(f"the server is busy for another {left:,.0f} seconds", left)

    def _pause(self, retry_after: float | None) -> None:
        with _lock:
            now = time.monotonic()
            self._pauses += self._resumes_at <= now  # requests that were under way together count once
            seconds = max(retry_after or 0, backoff(self._pauses, _FIRST_PAUSE, _LONGEST_PAUSE))
            self._resumes_at = max(self._resumes_at, now + min(seconds, LONGEST_RETRY_AFTER))


@lru_cache(_REMEMBERED_HOSTS)
def _host_at(_name: str | None, _port: int | None) -> Host:
    return Host()


def host_for(url: str) -> Host:
    parts = parsed_url(url)
    with _lock:
        return _host_at(parts.host, parts.port)

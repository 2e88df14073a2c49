"""A time limit on the reads of one request, which another thread can also end early."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from storage.errors import ReadTimeoutError

_LOCK_POLL_SECONDS = 0.1


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds, self._end = seconds, time.monotonic() + seconds
        self._interrupts: list[Callable[[], None]] = []
        self._lock = threading.Lock()

    @property
    def has_passed(self) -> bool:
        return time.monotonic() >= self._end

    def check(self) -> None:
        if self.has_passed:
            raise ReadTimeoutError(
                "this took longer than the server's limit of {seconds:g} seconds: "
                "ask for less, such as fewer phrases or a shorter span of time",
                seconds=self._seconds,
            )

    def expire(self) -> None:
        """End it now, and interrupt the statements that are running."""
        with self._lock:
            self._end = 0
            for interrupt in self._interrupts:
                interrupt()

    @contextmanager
    def interrupting(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """The lock ensures that no interrupt is sent after the block, when the connection may be someone else's."""
        self._interrupts.append(interrupt)
        try:
            yield
        finally:
            with self._lock:
                self._interrupts.remove(interrupt)


current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def applying(deadline: Deadline | None) -> Iterator[None]:
    token = current.set(deadline)
    try:
        yield
    finally:
        current.reset(token)


def check() -> None:
    """For a loop that works long between two statements."""
    if deadline := current.get():
        deadline.check()


@contextmanager
def shielded_by(lock: "threading.RLock") -> Iterator[None]:
    """Only the wait for the lock is limited, because an interruption would leave what it guards half updated."""
    while not lock.acquire(timeout=_LOCK_POLL_SECONDS):
        check()
    try:
        with applying(None):
            yield
    finally:
        lock.release()

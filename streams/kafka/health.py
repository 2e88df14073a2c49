"""Tells a worker that is stuck from one that is idle."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Health:
    def __init__(self, stuck_seconds: float) -> None:
        self._stuck_seconds = stuck_seconds
        self._busy_since: dict[str, float] = {}
        self._waiting_since: dict[str, float] = {}

    @contextmanager
    def busy(self, task: str) -> Iterator[None]:
        """Retries included: to a supervisor, an outage that lasts is as bad as a hang."""
        self._busy_since[task] = time.monotonic()
        try:
            yield
        finally:
            self._busy_since.pop(task, None)

    def busy_for(self, task: str) -> float:
        now = time.monotonic()
        return now - self._busy_since.get(task, now)

    def note_waiting(self, topic: str, waiting: bool) -> None:
        if waiting:
            self._waiting_since.setdefault(topic, time.monotonic())
        else:
            self.note_progress(topic)

    def note_progress(self, topic: str) -> None:
        self._waiting_since.pop(topic, None)

    def problems(self) -> list[str]:
        now = time.monotonic()
        tasks = {f"{task} has not finished": since for task, since in self._busy_since.copy().items()}
        topics = {f"{topic} has waited unread": since for topic, since in self._waiting_since.copy().items()}
        late = {what: now - since for what, since in (tasks | topics).items() if now - since > self._stuck_seconds}
        return [f"{what} for {seconds:.0f} s" for what, seconds in late.items()]

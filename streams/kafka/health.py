"""Tells a worker that is stuck from one that is idle."""

import time
from collections.abc import Iterator
from contextlib import contextmanager


class Health:
    def __init__(self, stuck_seconds: float) -> None:
        self._stuck_seconds = stuck_seconds
        self._busy_since: dict[str, float] = {}
        self._waiting_since: dict[str, float] = {}
        self._causes: dict[str, str] = {}

    @contextmanager
    def busy(self, task: str) -> Iterator[None]:
        """Retries included: to a supervisor, an outage that lasts is as bad as a hang."""
        self._busy_since[task] = time.monotonic()
        try:
            yield
        finally:
            self._busy_since.pop(task, None)
            self._causes.pop(task, None)

    def busy_for(self, task: str) -> float:
        now = time.monotonic()
        return now - self._busy_since.get(task, now)

    def note_cause(self, task_or_topic: str, cause: str) -> None:
        self._causes[task_or_topic] = cause

    def note_waiting(self, topic: str, waiting: bool) -> None:
        if waiting:
            self._waiting_since.setdefault(topic, time.monotonic())
        else:
            self._waiting_since.pop(topic, None)

    def note_progress(self, topic: str) -> None:
        self._causes.pop(topic, None)
        self._waiting_since.pop(topic, None)

    def problems(self) -> list[str]:
        now, causes = time.monotonic(), self._causes.copy()
        return [
            f"{name} has {trouble} for {now - since:.0f} s" + (f": {causes[name]}" if name in causes else "")
            for trouble, started in (("not finished", self._busy_since), ("waited unread", self._waiting_since))
            for name, since in started.copy().items()
            if now - since > self._stuck_seconds
        ]

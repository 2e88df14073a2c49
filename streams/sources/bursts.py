"""Cuts what comes through a pipe into bursts, so that a file is sorted whole and a live stream is not kept waiting."""

import queue
import threading
import time
from collections.abc import Iterator
from typing import TypeVar

Item = TypeVar("Item")
_WAITED_SECONDS = 2.0


def bursts(items: Iterator[Item]) -> Iterator[Iterator[Item]]:
    """A burst ends once the writer has kept it waiting for two seconds in all."""
    waiting: queue.Queue[tuple[Item] | Exception | None] = queue.Queue(256)
    ended = False

    def read() -> None:
        try:
            for item in items:
                waiting.put((item,))
            waiting.put(None)
        except Exception as error:
            waiting.put(error)

    def burst() -> Iterator[Item]:
        nonlocal ended
        waited = 0.0
        while waited < _WAITED_SECONDS:
            # Time in which this process was at work on the input is no waiting.
            started = time.monotonic() - time.process_time()
            try:
                found = waiting.get(timeout=0.5)
            except queue.Empty:
                pass
            else:
                if not isinstance(found, tuple):
                    ended = True
                    if found is None:
                        return
                    raise found
                yield found[0]
            waited = max(0.0, waited + time.monotonic() - time.process_time() - started)

    threading.Thread(target=read, daemon=True).start()
    while not ended:
        yield burst()

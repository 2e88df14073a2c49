"""Cuts a source into batches, and what comes through a pipe into bursts."""

import queue
import threading
import time
from collections.abc import Iterable, Iterator
from typing import Final, TypeVar

from matcher.article import Article
from matcher.errors import NewsloomError
from streams.sources.refusals import Refusal

PAUSE: Final = None  # the source has no more for now
Item = Article | Refusal | None
_BATCH_CHARS = 32 * 2**20
_WAITED_SECONDS = 2.0
_Any = TypeVar("_Any")


def batches(items: Iterable[Item], size: int) -> Iterator[list[Article | Refusal]]:
    """Cut by position alone, so that a run that is resumed forms the batches that an unbroken one would.

    A pause ends a batch, even an empty one, so that progress can be shown.
    """
    batch: list[Article | Refusal] = []
    chars = 0
    try:
        for item in items:
            if item is not PAUSE:
                batch.append(item)
                chars += len(item.text if isinstance(item, Article) else item.content)
            if item is PAUSE or len(batch) == size or chars > _BATCH_CHARS:
                yield batch
                batch, chars = [], 0
    except NewsloomError:
        yield batch  # what was read before a file broke off is kept
        raise
    yield batch


def bursts(items: Iterator[_Any]) -> Iterator[Iterator[_Any]]:
    """A burst ends once the writer has kept it waiting for two seconds in all."""
    waiting: queue.Queue[tuple[_Any] | Exception | None] = queue.Queue(256)
    ended = False

    def read() -> None:
        try:
            for item in items:
                waiting.put((item,))
            waiting.put(None)
        except Exception as error:
            waiting.put(error)

    def burst() -> Iterator[_Any]:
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

"""Cuts a source into batches."""

from collections.abc import Iterable, Iterator
from typing import Final

from matcher.article import Article
from matcher.errors import NewsloomError
from streams.sources.refusals import Refusal

PAUSE: Final = None  # the source has no more for now
Item = Article | Refusal | None
_BATCH_CHARS = 32 * 2**20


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

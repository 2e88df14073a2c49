"""Cuts a source into batches."""

from collections.abc import Iterable, Iterator

from matcher.article import Article
from matcher.errors import NewsloomError
from streams.sources.records import Refusal

_BATCH_CHARS = 32 * 2**20


def batches(items: Iterable[Article | Refusal], size: int) -> Iterator[list[Article | Refusal]]:
    """Cut by position alone, so that a run that is resumed forms the batches that an unbroken one would."""
    batch, chars = [], 0
    try:
        for item in items:
            batch.append(item)
            chars += len(item.text) if isinstance(item, Article) else 0
            if len(batch) == size or chars > _BATCH_CHARS:
                yield batch
                batch, chars = [], 0
    except NewsloomError:
        yield batch  # what was read before a file broke off is kept
        raise
    if batch:
        yield batch

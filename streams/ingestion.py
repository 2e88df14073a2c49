"""Feeds a source to the pipeline, batch by batch."""

from collections.abc import Callable, Iterable, Iterator

from matcher.article import Article
from matcher.errors import NewsloomError
from streams.pipeline.pipeline import Pipeline
from streams.report import IngestReport
from streams.sources.records import Refusal
from streams.sources.source import Source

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


def ingest(
    pipeline: Pipeline,
    items: Iterable[Article | Refusal],
    *,
    replace: bool = False,
    progress: Callable[[IngestReport], None] | None = None,
) -> IngestReport:
    report = IngestReport()
    for batch in batches(items, pipeline.writer.engine.settings.batch_size):
        report.add(pipeline.take(batch, replace=replace))
        report.share_read = items.share_read if isinstance(items, Source) else None
        if progress:
            progress(report)
    return report

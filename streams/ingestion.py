"""Feeds a source to the pipeline, batch by batch."""

from collections.abc import Callable, Iterable

from matcher.article import Article
from streams.batching import batches
from streams.pipeline.pipeline import Pipeline
from streams.report import IngestReport
from streams.sources.records import Refusal
from streams.sources.source import Source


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

"""Feeds a source to the pipeline, batch by batch."""

from collections.abc import Callable, Iterable

from streams.batching import Item, batches
from streams.pipeline.pipeline import Pipeline
from streams.report import IngestReport
from streams.sources.source import Source


def ingest(
    pipeline: Pipeline,
    items: Iterable[Item],
    *,
    replace: bool = False,
    progress: Callable[[IngestReport], None] | None = None,
) -> IngestReport:
    report, source = IngestReport(), items if isinstance(items, Source) else None
    for batch in batches(items, pipeline.writer.engine.settings.batch_size):
        if batch:
            # A feed that uses an id again must not end the watch.
            report.add(pipeline.take(batch, replace=replace or bool(source and source.is_polling)))
        if source:
            report.follow(source)
        if progress:
            progress(report)
    return report

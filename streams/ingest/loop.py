"""Feeds a source to the pipeline, batch by batch."""

from collections.abc import Callable, Iterable

from streams.ingest.commit import Begun, Pipeline
from streams.ingest.prepare import Helper
from streams.report import IngestReport
from streams.sources.batching import Item, batches
from streams.sources.source import Source


def ingest(
    pipeline: Pipeline,
    items: Iterable[Item],
    *,
    replace: bool = False,
    progress: Callable[[IngestReport], None] | None = None,
    helper: Helper | None = None,
) -> IngestReport:
    report, source = IngestReport(), items if isinstance(items, Source) else None
    asked: Begun | None = None  # the batch that the helper is at work on
    for batch in batches(items, pipeline.writer.models.settings.batch_size):
        due = [(asked, helper.answer())] if asked and helper else []
        asked = pipeline.begin(batch) if batch else None
        if asked and helper:
            helper.ask([asked.incoming[at].article for at in asked.unseen])
        if asked and not (helper and source and source.is_ahead):
            due.append((asked, helper.answer() if helper else None))
            asked = None
        for begun, prepared in due:
            # A feed that uses an id again must not end the watch.
            report.add(pipeline.finish(begun, prepared, replace=replace or bool(source and source.is_polling)))
        if source:
            report.follow(source)
        if progress:
            progress(report)
    return report

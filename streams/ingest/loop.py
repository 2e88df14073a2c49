"""Takes a source into the database, batch by batch."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from operator import methodcaller
from time import monotonic
from typing import NamedTuple

from matcher.article import Article
from matcher.profiled import ProfiledArticle
from storage import articles
from streams.ingest.commit import commit
from streams.ingest.prefetch import Job, Prefetcher
from streams.ingest.triage import Collisions
from streams.reports import IngestReport
from streams.sources.batching import batches
from streams.sources.records import fingerprint
from streams.sources.refusals import Refusal
from streams.sources.source import Source
from streams.transaction import Writer

_CATCH_UP_SECONDS = 60
_BATCHES_AHEAD = 6  # enough to go on with while the prefetcher counts names


class _Batch(NamedTuple):
    unseen: list[Article]
    fingerprints: list[str]  # of the unseen
    repeats: int  # a version that is already stored needs only to be counted
    refusals: list[Refusal]
    prepared: Job[list[ProfiledArticle]]


def ingest(
    writer: Writer,
    source: Source | Iterable[Article | Refusal],
    *,
    replace: bool = False,
    progress: Callable[[IngestReport], None] | None = None,
    prefetcher: Prefetcher | None = None,
    catch_up: Callable[[], None] | None = None,
) -> IngestReport:
    """`catch_up` runs the consumers: at the end, and before that now and then, or when the source pauses."""
    report, caught_up_at, behind = IngestReport(), monotonic(), False
    watched = isinstance(source, Source) and source.is_watched
    collisions: Collisions = "replace" if replace else "refuse many" if watched else "stop at many"

    def run_consumers() -> None:
        if catch_up:
            with writer.stopwatch("consumers"):
                if prefetcher:
                    prefetcher.count_names(all_waiting=True)
                catch_up()

    for batch in _read(writer, source, prefetcher):
        if size := len(batch.unseen) + batch.repeats + len(batch.refusals):
            report.add(commit(writer, _prepared(writer, batch, prefetcher), batch.refusals, collisions=collisions))
            report.repeated += batch.repeats
            behind = True
        idle = size < writer.models.settings.batch_size  # a pause cut it short
        if behind and (idle or monotonic() > caught_up_at + _CATCH_UP_SECONDS):
            run_consumers()
            caught_up_at, behind = monotonic(), False
        elif behind and catch_up and prefetcher:
            prefetcher.count_some_names()
        if isinstance(source, Source):
            report.follow(source)
        if progress:
            progress(report)
    run_consumers()
    writer.merger.wait()
    return report


def _read(
    writer: Writer, source: Source | Iterable[Article | Refusal], prefetcher: Prefetcher | None
) -> Iterator[_Batch]:
    """With a prefetcher, some batches ahead of the caller, unless the next would have to be waited for."""
    held: list[_Batch] = []
    for items in batches(source, writer.models.settings.batch_size):
        held.append(_look_up(writer, items, prefetcher))
        ahead = _BATCHES_AHEAD if prefetcher and isinstance(source, Source) and source.has_more_at_hand else 0
        while len(held) > ahead:
            yield held.pop(0)
    yield from held


def _look_up(writer: Writer, items: list[Article | Refusal], prefetcher: Prefetcher | None) -> _Batch:
    """Needs no lock."""
    with writer.stopwatch("look up"):
        versions = [(item, fingerprint(item.record)) for item in items if isinstance(item, Article)]
        seen: articles.Fingerprints = {}
        if versions:
            writer.database.prepare()
            with writer.database.reading() as connection:
                seen = articles.stored_versions(connection, ((each.namespace, each.id) for each, _ in versions))
        fresh = [
            (each, version) for each, version in versions if version not in seen.get((each.namespace, each.id), ())
        ]
    unseen, refusals = [each for each, _ in fresh], [item for item in items if isinstance(item, Refusal)]
    prepare = methodcaller("prepare_all", [replace(each, record={}) for each in unseen])  # records need not be sent
    job = prefetcher.submit(prepare) if prefetcher and unseen else Job(prepare)
    return _Batch(unseen, [version for _, version in fresh], len(versions) - len(fresh), refusals, job)


def _prepared(writer: Writer, batch: _Batch, prefetcher: Prefetcher | None) -> list[ProfiledArticle]:
    with writer.stopwatch("profile"):
        if prefetcher and batch.unseen and not writer.caches:  # the first wait is as long as numba takes to start
            writer.models.warm_up()
        prepared = batch.prepared.result(writer.models)
        return [
            each._replace(article=replace(article, guessed_section=each.article.guessed_section), fingerprint=version)
            for each, article, version in zip(prepared, batch.unseen, batch.fingerprints, strict=True)
        ]

"""The Python API, which the command line is built on. Reading imports neither torch nor the compiled kernels."""

import dataclasses
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, nullcontext
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from matcher.article import Article, Level
from matcher.errors import BadQueryError
from newsloom.editing import Editing
from storage.reading.views import Preview
from streams.ingest import match
from streams.ingest.prepare import Helper
from streams.recluster.report import ReclusterReport
from streams.report import IngestReport, PublishReport
from streams.settings import Settings
from streams.sources.labelled import read_corpus
from streams.sources.records import Reading, to_article
from streams.sources.refusals import UnreadableError
from streams.times import When, seconds
from streams.training import calibration, evaluation

if TYPE_CHECKING:
    from streams.ingest.commit import Pipeline
    from streams.sources.source import Source

Sources = str | PathLike[str] | Mapping[str, Any] | Iterable[Mapping[str, Any]]
Progress = Callable[[IngestReport], None]


class Newsloom(Editing):
    """A database of clustered news. Keywords are settings (see docs/usage.md). Threads may share one."""

    def __init__(self, db: str | PathLike[str] | None = None, **settings: Any) -> None:
        super().__init__(Settings.load(db=db if db is None or isinstance(db, str) else Path(db), **settings))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def ingest(
        self,
        *sources: Sources,
        namespace: str | None = None,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        full_text: bool = False,
        watch: bool | threading.Event = False,
        replace: bool = False,
        progress: Progress | None = None,
    ) -> IngestReport:
        """Cluster articles from files, folders, URLs or dicts; see docs/input.md.

        `map` is from a field to its column. `watch` polls for ever or, given an event, until that is set.
        `progress` is called with the counts after each batch.
        """
        source = self._source(sources, namespace, map, encoding, full_text, watch)
        # Started first, so that it loads while this process does.
        with (
            closing(Helper(self._settings))
            if source.is_large and (os.cpu_count() or 1) > 1
            else nullcontext() as helper
        ):
            self._database.prepare()

            from streams.ingest.loop import ingest

            with self._busy:
                return ingest(self._pipeline, source, replace=replace, progress=progress, helper=helper)

    def publish(
        self,
        *sources: Sources,
        namespace: str | None = None,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        full_text: bool = False,
        watch: bool | threading.Event = False,
        rate: float | None = None,
        progress: Callable[[PublishReport], None] | None = None,
    ) -> PublishReport:
        """Send what `ingest` takes to Kafka, at most `rate` articles a second, and wait until the brokers have them."""
        from streams.kafka.publishing import publish

        return publish(
            self._settings, self._source(sources, namespace, map, encoding, full_text, watch), rate, progress
        )

    def lag(self) -> dict[str, int]:
        """For each Kafka topic that the workers read, how many messages wait."""
        from streams.kafka.brokers import Brokers

        with closing(Brokers(self._settings)) as brokers:
            return brokers.lag()

    def recluster(
        self,
        *,
        since: When = None,
        until: When = None,
        all: bool = False,
        dry_run: bool = False,
        force: bool = False,
        sections: bool = False,
        progress: Callable[[str], None] = lambda _: None,
    ) -> ReclusterReport:
        """Cluster a window again, all at once; by default the last week of article time.

        Raises ConflictError if another run is under way, or if this one would move too much and is not forced.
        """
        from storage.window import Window
        from streams.models import Models
        from streams.recluster.job import Job
        from streams.transaction import Writer

        window = Window(seconds("since", since), seconds("until", until, end=True))
        if all and window != Window():
            raise BadQueryError("all cannot go with since or until")
        if window.since is not None and window.until is not None and window.since > window.until:
            raise BadQueryError("since is after until")
        # With tools of its own, so that other threads can go on ingesting through this object.
        job = Job(
            Writer(self._database, Models(self._settings)),
            window if all or window != Window() else None,
            progress,
            sections=sections,
        )
        return job.dry_run() if dry_run else job.run(force=force)

    def migrate(self) -> tuple[str | None, str]:
        """Create or upgrade the schema. Returns its version before and after."""
        return self._database.migrate()

    def match(self, a: Mapping[str, Any] | Path | str, b: Mapping[str, Any] | Path | str) -> match.Match:
        """Compare two articles, each a dict or the path of a file. The database is not used."""
        first, second = self._article(a), self._article(b)
        with self._busy:
            return match.match(self._models, first, second)

    def preview(self, article: Mapping[str, Any] | Path | str) -> Preview:
        """Which event and story an article, given as a dict or the path of a file, would join. Nothing is stored."""
        from streams.ingest.preview import preview

        given = self._article(article)
        with self._busy:
            return preview(self._writer, given)

    def evaluate(
        self,
        file: str | Path,
        *,
        level: Level | None = None,
        recluster: bool = False,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        progress: Progress | None = None,
    ) -> list[evaluation.Evaluation]:
        """Score on labelled articles or pairs. The database is not used. `level` is for the CNSE/CNSS layout."""
        corpus = read_corpus(file, level, Reading.of(self._settings, map, encoding))
        with self._busy:
            return evaluation.evaluate(self._models, corpus, progress, recluster=recluster)

    def calibrate(
        self,
        file: str | Path,
        *,
        level: Level | None = None,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> list[calibration.Calibration]:
        """Find the breadth settings that suit a labelled sample best, for one level or for all that it has."""
        corpus = read_corpus(file, level, Reading.of(self._settings, map, encoding))
        levels = [each for each in corpus.levels() if level in (None, each)]
        with self._busy:
            return calibration.calibrate(self._models, corpus, levels, progress)

    @cached_property
    def _pipeline(self) -> "Pipeline":
        from streams.ingest.commit import Pipeline

        return Pipeline(self._writer)

    @property
    def _reading(self) -> Reading:
        return Reading.of(self._settings)

    def _source(
        self,
        sources: Iterable[Sources],
        namespace: str | None,
        mapping: Mapping[str, str] | None,
        encoding: str | None,
        full_text: bool,
        watch: bool | threading.Event,
    ) -> "Source":
        from streams.sources.source import Source

        settings = dataclasses.replace(self._settings, namespace=self._namespace(namespace))
        stop = watch if isinstance(watch, threading.Event) else threading.Event() if watch else None
        return Source(sources, settings, Reading.of(settings, mapping, encoding), full_text=full_text, watch=stop)

    def _article(self, given: Mapping[str, Any] | Path | str) -> Article:
        if not isinstance(given, Mapping):
            return match.read_article(given, self._reading)
        try:
            return to_article(dict(given), self._reading)
        except UnreadableError as error:
            raise BadQueryError(f"cannot use the article: {error}") from None

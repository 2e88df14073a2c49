"""The Python API, which the command line is built on. Reading imports neither torch nor the compiled kernels."""

import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from matcher.article import Article, Level
from matcher.errors import BadQueryError
from newsloom.queries import Queries
from storage.reading.views import Preview
from streams import calibration, evaluation, matching
from streams.report import IngestReport, PublishReport
from streams.settings import Settings
from streams.sources.labelled import read_corpus
from streams.sources.records import UnreadableError, to_article
from streams.sources.source import Source

if TYPE_CHECKING:
    from streams.pipeline.engine import Engine
    from streams.pipeline.pipeline import Pipeline

Progress = Callable[[IngestReport], None]


class Newsloom(Queries):
    """A database of clustered news. Keywords are settings (see docs/usage.md). Threads may share one."""

    def __init__(self, db: str | PathLike[str] | None = None, **settings: Any) -> None:
        super().__init__(Settings.load(db=db if db is None or isinstance(db, str) else Path(db), **settings))
        self._busy = threading.RLock()  # the matcher's caches serve one thread at a time

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def ingest(
        self,
        *sources: str | PathLike[str] | Mapping[str, Any] | Iterable[Mapping[str, Any]],
        namespace: str | None = None,
        replace: bool = False,
        progress: Progress | None = None,
    ) -> IngestReport:
        """Cluster articles from files, folders or dicts. `progress` is called with the counts after each batch."""
        source = Source(sources, self._namespace(namespace))
        self._database.prepare()
        if not sources:
            return IngestReport()

        from streams.ingestion import ingest

        with self._busy:
            return ingest(self._pipeline, source, replace=replace, progress=progress)

    def publish(
        self,
        *sources: str | PathLike[str] | Mapping[str, Any] | Iterable[Mapping[str, Any]],
        namespace: str | None = None,
        rate: float | None = None,
        progress: Callable[[PublishReport], None] | None = None,
    ) -> PublishReport:
        """Send articles to Kafka, at most `rate` a second, and wait until the brokers have them."""
        from streams.live.publishing import publish

        return publish(self._settings, Source(sources, self._namespace(namespace)), rate, progress)

    def lag(self) -> dict[str, int]:
        """For each Kafka topic that the workers read, how many messages wait."""
        from streams.live.brokers import Brokers

        with closing(Brokers(self._settings)) as brokers:
            return brokers.lag()

    def migrate(self) -> tuple[str | None, str]:
        """Create or upgrade the schema. Returns its version before and after."""
        return self._database.migrate()

    def match(self, a: Mapping[str, Any] | Path | str, b: Mapping[str, Any] | Path | str) -> matching.Match:
        """Compare two articles, each a dict or the path of a file. The database is not used."""
        first, second = _article(a), _article(b)
        with self._busy:
            return matching.match(self._engine, first, second)

    def preview(self, article: Mapping[str, Any] | Path | str) -> Preview:
        """Which event and story an article, given as a dict or the path of a file, would join. Nothing is stored."""
        from streams.pipeline.preview import preview

        given = _article(article)
        with self._busy:
            return preview(self._pipeline.writer, given)

    def evaluate(
        self, file: str | Path, *, level: Level | None = None, progress: Progress | None = None
    ) -> list[evaluation.Evaluation]:
        """Score on labelled articles or pairs. The database is not used. `level` is for the CNSE/CNSS layout."""
        corpus = read_corpus(file, level)
        with self._busy:
            return evaluation.evaluate(self._engine, corpus, progress)

    def calibrate(
        self, file: str | Path, *, level: Level | None = None, progress: Callable[[str], None] = lambda _: None
    ) -> list[calibration.Calibration]:
        """Find the breadth settings that suit a labelled sample best, for one level or for all that it has."""
        corpus = read_corpus(file, level)
        levels = [each for each in corpus.levels() if level in (None, each)]
        with self._busy:
            return calibration.calibrate(self._engine, corpus, levels, progress)

    @cached_property
    def _engine(self) -> "Engine":
        from streams.pipeline.engine import Engine

        return Engine(self._settings)

    @cached_property
    def _pipeline(self) -> "Pipeline":
        from streams.pipeline.pipeline import Pipeline
        from streams.pipeline.session import Writer

        return Pipeline(Writer(self._database, self._engine))


def _article(given: Mapping[str, Any] | Path | str) -> Article:
    if not isinstance(given, Mapping):
        return matching.read_article(given)
    try:
        return to_article(dict(given))
    except UnreadableError as error:
        raise BadQueryError(f"cannot use the article: {error}") from None

"""Taking articles in, and showing where an article goes and why."""

import dataclasses
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, closing
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matcher.article import Article
from matcher.errors import BadQueryError
from newsloom.api.base import Base
from storage import deadlines
from storage.views import Explanation, Preview
from streams.reports import IngestReport, Match
from streams.sources.records import Reading, to_article
from streams.sources.refusals import UnreadableError

if TYPE_CHECKING:
    from streams.sources.source import Source

Sources = str | PathLike[str] | Mapping[str, Any] | Iterable[Mapping[str, Any]]
Progress = Callable[[IngestReport], None]


class Ingest(Base):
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
        with ExitStack() as stack:
            prefetcher = None
            if source.is_large and (os.cpu_count() or 1) > 1:
                from streams.ingest.prefetch import Prefetcher

                prefetcher = stack.enter_context(closing(Prefetcher(self._settings)))
            self._database.prepare()
            from streams.ingest import loop  # only now, so that the prefetcher's process starts meanwhile

            self._remember_encoder()
            with self._busy:
                return loop.ingest(
                    self._writer,
                    source,
                    replace=replace,
                    progress=progress,
                    prefetcher=prefetcher,
                    catch_up=self._follower.catch_up,
                )

    def preview(self, article: Mapping[str, Any] | Path | str) -> Preview:
        """Which event and story an article, given as a dict or the path of a file, would join. Nothing is stored."""
        from streams.ingest import preview

        given = self._article(article)
        with deadlines.shielded_by(self._busy):
            return preview.preview(self._writer, given)

    def match(self, a: Mapping[str, Any] | Path | str, b: Mapping[str, Any] | Path | str) -> Match:
        """Compare two articles, each a dict or the path of a file. The database is not used."""
        from streams.ingest import match

        first, second = self._article(a), self._article(b)
        with deadlines.shielded_by(self._busy):
            return match.match(self._models, first, second)

    def explain(self, article_id: str, *, namespace: str | None = None) -> Explanation:
        from storage import explanations

        with self._database.reading() as connection:
            return explanations.explain(connection, str(article_id), self._namespace(namespace))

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
        from streams.ingest import match

        reading = Reading.of(self._settings)
        if not isinstance(given, Mapping):
            return match.read_article(given, reading)
        try:
            return to_article(dict(given), reading)
        except UnreadableError as error:
            raise BadQueryError("cannot use the article: {error}", error=error) from None

"""The part of the Python API that changes what is stored at a person's request."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from matcher.article import LEVELS, Level
from matcher.errors import BadQueryError
from newsloom.queries import Queries
from storage.reading.views import ArticleSummary, Correction
from streams.settings import Settings
from streams.times import When, seconds

if TYPE_CHECKING:
    from streams.corrections.corrector import Corrector
    from streams.models import Models
    from streams.transaction import Writer


class Editing(Queries):
    """A correction binds streaming and `recluster` until it is undone. One that contradicts another raises
    ConflictError."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._busy = threading.RLock()  # the matcher's caches serve one thread at a time

    def merge(self, level: Level, ids: Iterable[int], *, note: str | None = None) -> Correction:
        """Make one event, or one story, of several. The largest keeps its id."""
        with self._corrector(note) as corrector:
            return corrector.merge(_level(level), list(ids))

    def split_event(
        self, event_id: int, article_ids: Iterable[str], *, namespace: str | None = None, note: str | None = None
    ) -> Correction:
        """Take these articles out, into a new event of the same story."""
        if isinstance(article_ids, str):
            raise BadQueryError("article_ids must be a list of ids")
        with self._corrector(note) as corrector:
            return corrector.move_articles(
                list(map(str, article_ids)), self._namespace(namespace), None, out_of=event_id
            )

    def split_story(self, story_id: int, event_ids: Iterable[int], *, note: str | None = None) -> Correction:
        """Take these events out, into a new story."""
        with self._corrector(note) as corrector:
            return corrector.move_events(list(event_ids), None, out_of=story_id)

    def move_article(
        self, article_id: str, event_id: int, *, namespace: str | None = None, note: str | None = None
    ) -> Correction:
        with self._corrector(note) as corrector:
            return corrector.move_articles([str(article_id)], self._namespace(namespace), event_id)

    def move_event(self, event_id: int, story_id: int, *, note: str | None = None) -> Correction:
        with self._corrector(note) as corrector:
            return corrector.move_events([event_id], story_id)

    def rename(self, level: Level, cluster_id: int, title: str, *, note: str | None = None) -> Correction:
        with self._corrector(note) as corrector:
            return corrector.rename(_level(level), cluster_id, title)

    def undo(self, correction_id: int) -> Correction:
        from streams.corrections.undo import undo

        with self._writing() as writer, writer.transaction() as transaction:
            return undo(transaction, correction_id)

    def delete(self, article_id: str, *, namespace: str | None = None) -> list[ArticleSummary]:
        """Remove an article for good. Returns its reposts, which stay."""
        from streams.corrections.retention import delete

        with self._writing() as writer:
            return delete(writer, str(article_id), self._namespace(namespace))

    def prune(self, before: When, *, progress: Callable[[str], None] = lambda _: None) -> int:
        """Drop the bodies, profiles and scores of the articles published before then. Returns how many."""
        from streams.corrections.retention import prune

        if (moment := seconds("before", before)) is None:
            raise BadQueryError("before must be a date or time")
        with self._writing() as writer:
            return prune(writer, moment, progress)

    @contextmanager
    def _writing(self) -> Iterator["Writer"]:
        self.last_change()  # a mistyped path should be reported, not created
        with self._busy:
            yield self._writer

    @contextmanager
    def _corrector(self, note: str | None) -> Iterator["Corrector"]:
        from streams.corrections.corrector import Corrector

        with self._writing() as writer, writer.transaction() as transaction:
            yield Corrector(transaction, note)

    @cached_property
    def _models(self) -> "Models":
        from streams.models import Models

        return Models(self._settings)

    @cached_property
    def _writer(self) -> "Writer":
        from streams.transaction import Writer

        return Writer(self._database, self._models)


def _level(level: Level) -> Level:
    if level not in LEVELS:
        raise BadQueryError(f"level must be event or story, not {level!r}")
    return level

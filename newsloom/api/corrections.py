"""Editors' corrections, and deleting or pruning articles."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from matcher.article import Level
from matcher.errors import BadQueryError
from newsloom.api import arguments
from newsloom.api.base import Base
from storage import correction_log, corrections
from storage.correction_log import Correction
from storage.views import ArticleSummary, Results
from streams.corrections.labels import labelled_pairs
from streams.corrections.signature import signature
from streams.times import When, seconds

if TYPE_CHECKING:
    from streams.corrections.corrector import Corrector
    from streams.transaction import Writer


class Corrections(Base):
    _seen: int | None = None

    def revision(self) -> int:
        """A number that grows whenever a correction is made or undone."""
        with self._database.reading() as connection:
            return corrections.revision(connection)

    @contextmanager
    def unchanged_since(self, revision: int | None) -> Iterator[None]:
        """Within it, a correction or an undoing raises `ConflictError` if its clusters changed after that revision."""
        with self._busy:
            outer, self._seen = self._seen, revision
            try:
                yield
            finally:
                self._seen = outer

    def corrections(self, *, limit: int = 100, cursor: str | None = None) -> Results[Correction]:
        """The latest first, those that were undone included."""
        with self._database.reading() as connection:
            return correction_log.list_corrections(connection, arguments.within("limit", limit), cursor)

    def correction(self, correction_id: int) -> Correction:
        with self._database.reading() as connection:
            return correction_log.correction(connection, correction_id)

    def correction_pairs(self) -> Iterator[dict[str, Any]]:
        """The corrections in force, as labelled pairs that `train`, `calibrate` and `evaluate` read."""
        with self._database.reading() as connection:
            yield from labelled_pairs(connection)

    def merge(
        self,
        level: Level,
        ids: Iterable[int],
        *,
        title: str | None = None,
        note: str | None = None,
        editor: str | None = None,
    ) -> Correction:
        """Make one event, or one story, of several. The largest keeps its id and, unless one is given, its title."""
        with self._corrector(note, editor) as corrector:
            return corrector.merge(arguments.level(level), list(ids), title)

    def split_event(
        self,
        event_id: int,
        article_ids: Iterable[str],
        *,
        namespace: str | None = None,
        note: str | None = None,
        editor: str | None = None,
    ) -> Correction:
        """Take these articles out, into a new event of the same story."""
        if isinstance(article_ids, str):
            raise BadQueryError("article_ids must be a list of ids")
        with self._corrector(note, editor) as corrector:
            return corrector.move_articles(
                list(map(str, article_ids)), self._namespace(namespace), None, out_of=event_id
            )

    def split_story(
        self, story_id: int, event_ids: Iterable[int], *, note: str | None = None, editor: str | None = None
    ) -> Correction:
        """Take these events out, into a new story."""
        with self._corrector(note, editor) as corrector:
            return corrector.move_events(list(event_ids), None, out_of=story_id)

    def move_article(
        self,
        article_id: str,
        event_id: int,
        *,
        namespace: str | None = None,
        note: str | None = None,
        editor: str | None = None,
    ) -> Correction:
        with self._corrector(note, editor) as corrector:
            return corrector.move_articles([str(article_id)], self._namespace(namespace), event_id)

    def move_event(
        self, event_id: int, story_id: int, *, note: str | None = None, editor: str | None = None
    ) -> Correction:
        with self._corrector(note, editor) as corrector:
            return corrector.move_events([event_id], story_id)

    def rename(
        self, level: Level, cluster_id: int, title: str, *, note: str | None = None, editor: str | None = None
    ) -> Correction:
        with self._corrector(note, editor) as corrector:
            return corrector.rename(arguments.level(level), cluster_id, title)

    def pin(self, event_id: int, *, note: str | None = None, editor: str | None = None) -> Correction:
        """Always count it among the key events."""
        with self._corrector(note, editor) as corrector:
            return corrector.pin(event_id)

    def hide(self, event_id: int, *, note: str | None = None, editor: str | None = None) -> Correction:
        """Leave it out of timelines and briefings. Its articles stay."""
        with self._corrector(note, editor) as corrector:
            return corrector.hide(event_id)

    def unpin(self, event_id: int, *, editor: str | None = None) -> Correction:
        """Undo the correction that pinned it, which is returned."""
        with self._corrector(None, editor) as corrector:
            return corrector.unmark(event_id, "pin")

    def unhide(self, event_id: int, *, editor: str | None = None) -> Correction:
        """Undo the correction that hid it, which is returned."""
        with self._corrector(None, editor) as corrector:
            return corrector.unmark(event_id, "hide")

    def lead(
        self, article_id: str, *, namespace: str | None = None, note: str | None = None, editor: str | None = None
    ) -> Correction:
        """Let this article give its event the title and the summary."""
        with self._corrector(note, editor) as corrector:
            return corrector.lead(str(article_id), self._namespace(namespace))

    def unfold(
        self, article_id: str, *, namespace: str | None = None, note: str | None = None, editor: str | None = None
    ) -> Correction:
        """Say that it is no repost. It stays in its event."""
        with self._corrector(note, editor) as corrector:
            return corrector.unfold(str(article_id), self._namespace(namespace))

    def keep(
        self, story_id: int, apart_from: int | None = None, *, note: str | None = None, editor: str | None = None
    ) -> Correction:
        """Say that a story is rightly one, or that two are rightly two."""
        with self._corrector(note, editor) as corrector:
            return corrector.keep(story_id, apart_from)

    def link(self, story_id: int, other_id: int, *, note: str | None = None, editor: str | None = None) -> Correction:
        """Say that two stories in different languages are the same affair. The latest correction of a pair counts."""
        return self._set_link([story_id, other_id], note, editor, linked=True)

    def unlink(self, story_id: int, other_id: int, *, note: str | None = None, editor: str | None = None) -> Correction:
        return self._set_link([story_id, other_id], note, editor, linked=False)

    def alias(
        self,
        *spellings: str,
        file: str | PathLike[str] | None = None,
        part: bool = False,
        note: str | None = None,
        editor: str | None = None,
    ) -> Correction:
        """Make these spellings one entity or, with `part`, different ones. A CSV `file` has a row for each entity."""
        from streams.corrections import links_and_aliases

        if bool(spellings) == (file is not None):
            raise BadQueryError("give either spellings or a file")
        rows = [list(spellings)] if file is None else links_and_aliases.read_aliases(Path(file))
        with self._correcting(), self._database.writing() as connection:
            return links_and_aliases.alias(
                connection, self._follower.resolver, rows, joined=not part, signature=signature(note, editor)
            )

    def undo(self, correction_id: int, *, editor: str | None = None) -> Correction:
        from streams.corrections import links_and_aliases, undo

        editor = signature(None, editor)["editor"]
        with self._database.reading() as connection:
            kind = corrections.correction_row(connection, correction_id).kind
        if kind in links_and_aliases.KINDS:
            with self._correcting(), self._database.writing() as connection:
                return links_and_aliases.undo(connection, self._follower.resolver, correction_id, editor)
        with self._correcting() as writer, writer.transaction() as transaction:
            return undo.undo(transaction, correction_id, editor, self._seen)

    def delete(self, article_id: str, *, namespace: str | None = None) -> list[ArticleSummary]:
        """Remove an article for good. Returns its reposts, which stay."""
        from streams.corrections import retention

        with self._writing() as writer:
            return retention.delete(writer, str(article_id), self._namespace(namespace), self._follower.catch_up)

    def prune(self, before: When, *, progress: Callable[[str], None] = lambda _: None) -> int:
        """Drop the bodies, profiles and scores of the articles published before then. Returns how many."""
        from streams.corrections import retention

        if (moment := seconds("before", before)) is None:
            raise BadQueryError("before must be a date or time")
        with self._writing() as writer:
            return retention.prune(writer, moment, progress, self._follower.catch_up)

    def _set_link(self, story_ids: list[int], note: str | None, editor: str | None, *, linked: bool) -> Correction:
        from streams.corrections import links_and_aliases

        with self._correcting(), self._database.writing() as connection:
            correction_log.refuse_stale(connection, self._seen, "story", story_ids, marks=True)
            return links_and_aliases.link(connection, story_ids, linked=linked, signature=signature(note, editor))

    @contextmanager
    def _correcting(self) -> Iterator["Writer"]:
        with self._writing() as writer:
            yield writer
            self._follower.catch_up()

    @contextmanager
    def _corrector(self, note: str | None, editor: str | None) -> Iterator["Corrector"]:
        from streams.corrections.corrector import Corrector

        with self._correcting() as writer, writer.transaction() as transaction:
            yield Corrector(transaction, signature(note, editor), self._seen)

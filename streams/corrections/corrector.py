"""Makes editors' corrections."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from matcher.article import LEVELS, Level
from matcher.errors import BadQueryError, ConflictError
from storage.reading import articles, corrections, stories
from storage.reading.corrections import Place
from storage.reading.views import Correction
from storage.writing import corrections as records
from storage.writing import moves
from storage.writing.corrections import Pin
from storage.writing.log import LogEntry
from streams.mover import Mover
from streams.transaction import WriteTransaction

MAX_TITLE_CHARS = 200
MAX_NOTE_CHARS = 1000


@contextmanager
def keeping_constraints(transaction: WriteTransaction, story_ids: Collection[int]) -> Iterator[None]:
    """Raises, and so rolls back, if what the block does to these stories breaks a correction that held."""

    def broken(story_ids: Collection[int]) -> set[int]:
        constraints, places = corrections.constraints(transaction.connection, story_ids)
        where = {level: {key: place.cluster(level) for key, place in places.items()} for level in LEVELS}
        return {constraint.correction for constraint in constraints if not constraint.holds(where[constraint.level])}

    before = broken(story_ids)
    yield
    after = broken({*story_ids, *(entry.story_id for entry in transaction.entries if entry.story_id)})
    if newly := sorted(after - before):
        named = (f"{each} ({corrections.correction(transaction.connection, each).describe()})" for each in newly[:3])
        raise ConflictError(f"this contradicts correction {', and '.join(named)}; undo that first")


class Corrector:
    """One correction, in one transaction. Ids are read again once their language is locked."""

    def __init__(self, transaction: WriteTransaction, note: str | None) -> None:
        if note and len(note) > MAX_NOTE_CHARS:
            raise BadQueryError(f"a note may have {MAX_NOTE_CHARS} characters")
        self._transaction, self._connection, self._note = transaction, transaction.connection, note or None
        self._language = ""

    def merge(self, level: Level, ids: Sequence[int]) -> Correction:
        """The largest keeps its id."""
        parts = dict(self._cluster(level, each) for each in ids)
        if len(parts) < 2:
            raise BadQueryError(f"name at least two different {level} ids; those given are one {level}")
        heir = max(parts, key=lambda each: len(parts[each]))
        absorbed = [each for each in parts if each != heir]
        moved = {key: place for each in absorbed for key, place in parts[each].items()}
        with self._moving([*moved.values(), *parts[heir].values()]) as mover:
            for each in absorbed:
                mover.merge(level, each, heir)
        pins = [*_named(moved), *(Pin(key, "named") for key in parts[heir])]
        return self._record("merge", level, heir, pins, mover, from_ids=absorbed)

    def move_articles(
        self, article_ids: Sequence[str], namespace: str, event_id: int | None, *, out_of: int | None = None
    ) -> Correction:
        """Into an event; or, as a split `out_of` one, into a new event of the same story."""
        keys = [self._article(each, namespace) for each in article_ids]
        moved = moves.with_reposts(self._connection, keys)
        return self._move("event", moved, event_id, out_of, article_ids=list(article_ids), namespace=namespace)

    def move_events(self, event_ids: Sequence[int], story_id: int | None, *, out_of: int | None = None) -> Correction:
        """Into a story; or, as a split `out_of` one, into a new story."""
        events = dict(self._cluster("event", each) for each in event_ids)
        moved = {key: place for members in events.values() for key, place in members.items()}
        return self._move("story", moved, story_id, out_of, event_ids=list(events))

    def rename(self, level: Level, cluster_id: int, title: str) -> Correction:
        title = " ".join(title.split())
        if not 0 < len(title) <= MAX_TITLE_CHARS:
            raise BadQueryError(f"a title must have 1 to {MAX_TITLE_CHARS} characters")
        cluster_id, _ = self._cluster(level, cluster_id)
        self._transaction.entries.append(LogEntry.about(level, "updated", self._language, cluster_id))
        return self._record("rename", level, cluster_id, [], None, title)

    def _move(
        self, level: Level, moved: dict[int, Place], target: int | None, out_of: int | None, **subjects: Any
    ) -> Correction:
        what = "article" if level == "event" else "event"
        if not moved:
            raise BadQueryError(f"name at least one {what}")
        sources = sorted({place.cluster(level) for place in moved.values()})
        left = [key for key in moves.members(self._connection, level, sources) if key not in moved]
        beside: dict[int, Place] = {}
        if target is not None:
            target, beside = self._cluster(level, target)
            if target in sources:
                raise BadQueryError(f"the {what} is already in {level} {target}")
        elif out_of is None or sources != [self._cluster(level, out_of)[0]]:
            raise BadQueryError(f"every {what} named must be in {level} {out_of}")
        elif not left:
            raise BadQueryError(f"that would leave nothing in {level} {out_of}")
        with self._moving([*moved.values(), *beside.values()]) as mover:
            if target is None:
                mover.note_split(level, sources[0], target := mover.fresh_id())
            if level == "event":
                mover.move_articles(moved, target, next(iter((beside or moved).values())).story)
            else:
                for event in sorted({place.event for place in moved.values()}):
                    mover.move_event(event, target)
        pins = [*_named(moved), *(Pin(key, "beside") for key in beside), *(Pin(key, "left") for key in left)]
        return self._record("move" if beside else "split", level, target, pins, mover, from_ids=sources, **subjects)

    @contextmanager
    def _moving(self, places: Sequence[Place]) -> Iterator[Mover]:
        with keeping_constraints(self._transaction, {place.story for place in places}):
            mover = Mover(self._transaction, self._language, "corrected")
            yield mover
            mover.finish()

    def _record(
        self,
        kind: str,
        level: Level,
        cluster: int,
        pins: list[Pin],
        mover: Mover | None,
        title: str | None = None,
        **subjects: Any,
    ) -> Correction:
        facts = {"kind": kind, "level": level, "language": self._language, "cluster": cluster}
        facts |= {"title": title, "note": self._note}
        number = records.record(self._connection, facts, subjects, pins, mover.retired if mover else {})
        return corrections.correction(self._connection, number)

    def _lock(self, language: str, what: str) -> None:
        if self._language not in ("", language):
            raise BadQueryError(
                f"{what} is in another language ({language}, not {self._language}), and a story has one"
            )
        self._language = language
        self._transaction.lock([language])

    def _cluster(self, level: Level, cluster_id: int) -> tuple[int, dict[int, Place]]:
        row = moves.cluster_row(self._connection, level, stories.resolve(self._connection, level, cluster_id))
        assert row is not None
        self._lock(row.language, f"{level} {cluster_id}")
        current = stories.resolve(self._connection, level, cluster_id)
        if not (members := moves.members(self._connection, level, [current])):
            raise BadQueryError(f"{level} {cluster_id} no longer has any articles")
        return current, members

    def _article(self, article_id: str, namespace: str) -> int:
        for _before_and_under_the_lock in range(2):
            self._lock(articles.article(self._connection, article_id, namespace).language, f"article {article_id!r}")
        return articles.key_of(self._connection, article_id, namespace)


def _named(moved: dict[int, Place]) -> Iterator[Pin]:
    return (Pin(key, "named", *place) for key, place in moved.items())

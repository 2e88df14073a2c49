"""Makes editors' corrections."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal

from matcher.article import LEVELS, Level
from matcher.errors import BadQueryError, ConflictError
from storage import clusters, correction_log, corrections, events, export, stories
from storage.changes import LogEntry
from storage.correction_log import Correction
from storage.corrections import Pin, Place
from storage.titles import cluster_titles
from streams.corrections.signature import Signature
from streams.mover import Mover
from streams.transaction import WriteTransaction


class Conflicts:
    """Make it before the change."""

    def __init__(self, transaction: WriteTransaction, story_ids: Collection[int]) -> None:
        self._transaction, self._story_ids = transaction, set(story_ids)
        self._before = self._broken()

    def new(self) -> dict[int, bool]:
        """Each correction that held and no longer does, with whether the change reverses it."""
        return {number: wholly for number, wholly in self._broken().items() if number not in self._before}

    def refuse(self, numbers: Iterable[int]) -> None:
        """Raises, and so rolls back, if there are any."""
        if first := sorted(numbers)[:3]:
            connection = self._transaction.connection
            (number, made), *rest = ((each, correction_log.correction(connection, each).describe()) for each in first)
            raise ConflictError(
                "this contradicts correction {number} ({made}){others}; undo that first",
                number=number,
                made=made,
                others="".join(f", and {each} ({described})" for each, described in rest),
            )

    def _broken(self) -> dict[int, bool]:
        touched = self._story_ids | {entry.story_id for entry in self._transaction.entries if entry.story_id}
        constraints, places = corrections.constraints(self._transaction.connection, touched)
        where = {level: {key: place.cluster(level) for key, place in places.items()} for level in LEVELS}
        return {
            each.correction: each.is_reversed(where[each.level])
            for each in constraints
            if not each.holds(where[each.level])
        }


MAX_TITLE_CHARS = 200


class Corrector:
    """One correction, in one transaction. Ids are read again once their language is locked."""

    def __init__(self, transaction: WriteTransaction, signature: Signature, seen: int | None = None) -> None:
        """`seen` is the revision of the log of corrections that the editor's page showed."""
        self._seen = seen
        self._transaction, self._connection, self._signature = transaction, transaction.connection, signature
        self._language = ""
        self._refined: list[int] = []  # the earlier corrections whose articles this one moves again

    def merge(self, level: Level, ids: Sequence[int], title: str | None) -> Correction:
        """The largest keeps its id and, unless one is given, its title."""
        parts = dict(self._cluster(level, each, marks=True) for each in ids)
        shown = cluster_titles(self._connection, level, parts)
        title = title if title is None or title in shown.values() else _title(title)
        if len(parts) < 2:
            raise BadQueryError("name at least two different {level} ids; those given are one {level}", level=level)
        heir = max(parts, key=lambda each: len(parts[each]))
        absorbed = [each for each in parts if each != heir]
        moved = {key: place for each in absorbed for key, place in parts[each].items()}
        with self._moving([*moved.values(), *parts[heir].values()]) as mover:
            for each in absorbed:
                mover.merge(level, each, heir)
        if title is None and cluster_titles(self._connection, level, [heir])[heir] != shown[heir]:
            title = shown[heir]  # a headline or a given title of the others would have taken its place
        pins = [*_named(moved), *(Pin(key, "named") for key in parts[heir])]
        return self._record("merge", level, heir, pins, mover, title, from_ids=absorbed)

    def move_articles(
        self, article_ids: Sequence[str], namespace: str, event_id: int | None, *, out_of: int | None = None
    ) -> Correction:
        """Into an event; or, as a split `out_of` one, into a new event of the same story."""
        keys = [self._placed(each, namespace)[0] for each in article_ids]
        moved = clusters.with_reposts(self._connection, keys)
        return self._move("event", moved, event_id, out_of, article_ids=list(article_ids), namespace=namespace)

    def move_events(self, event_ids: Sequence[int], story_id: int | None, *, out_of: int | None = None) -> Correction:
        """Into a story; or, as a split `out_of` one, into a new story."""
        events = dict(self._cluster("event", each) for each in event_ids)
        moved = {key: place for members in events.values() for key, place in members.items()}
        return self._move("story", moved, story_id, out_of, event_ids=list(events))

    def rename(self, level: Level, cluster_id: int, title: str) -> Correction:
        return self._mark("rename", level, self._cluster(level, cluster_id, marks=True)[0], [], _title(title))

    def pin(self, event_id: int) -> Correction:
        event_id, members = self._cluster("event", event_id, marks=True)
        return self._mark("pin", "event", event_id, [Pin(key, "named") for key in members])

    def hide(self, event_id: int) -> Correction:
        """It is kept from the story's other events too, or a merge would hide them with it."""
        event_id, members = self._cluster("event", event_id, marks=True)
        others = events.events_of(self._connection, next(iter(members.values())).story)
        apart = [Pin(row.central, "left") for row in others if row.id != event_id]
        return self._mark("hide", "event", event_id, [*(Pin(key, "named") for key in members), *apart])

    def unmark(self, event_id: int, kind: Literal["pin", "hide"]) -> Correction:
        """Undoes what pinned or hid it. Unpinning must not bring back an earlier hiding, so that is undone too."""
        event_id, _ = self._cluster("event", event_id, marks=True)
        marked = corrections.marks(self._connection).get(event_id, corrections.Marks())
        if kind == "pin" and not marked.pinned:
            raise BadQueryError("event {id} is not pinned", id=event_id)
        if kind == "hide" and not marked.hidden:
            raise BadQueryError("event {id} is not hidden", id=event_id)
        numbers = corrections.marking(self._connection, event_id, {kind, "hide"})
        for number in numbers:
            corrections.mark_undone(self._connection, number, self._signature["editor"])
        self._transaction.entries.append(LogEntry.about("event", "updated", self._language, event_id))
        return correction_log.correction(self._connection, numbers[-1])

    def lead(self, article_id: str, namespace: str) -> Correction:
        key, place = self._placed(article_id, namespace, marks=True)
        if place.original is not None:
            raise BadQueryError(
                "article {article_id!r} is a repost: choose its original, or unfold it first", article_id=article_id
            )
        members = clusters.members(self._connection, "event", [place.event])
        pins = [Pin(each, "named" if each == key else "beside") for each in members]
        return self._mark("lead", "event", place.event, pins, article_ids=[article_id], namespace=namespace)

    def unfold(self, article_id: str, namespace: str) -> Correction:
        key, place = self._placed(article_id, namespace)
        if place.original is None:
            raise BadQueryError("article {article_id!r} is not folded as a repost", article_id=article_id)
        with self._moving([place]) as mover:
            mover.set_original(key, place._replace(original=None))
        pins = list(_named({key: place}))
        return self._record("unfold", "event", place.event, pins, mover, article_ids=[article_id], namespace=namespace)

    def keep(self, story_id: int, other_id: int | None) -> Correction:
        """One story whole, or two apart."""
        story_id, members = self._cluster("story", story_id)
        other, left = (0, {}) if other_id is None else self._cluster("story", other_id)
        if other == story_id:
            raise BadQueryError("name two different story ids; those given are one story")
        pins = [*(Pin(key, "named") for key in members), *(Pin(key, "left") for key in left)]
        return self._mark("keep", "story", story_id, pins, from_ids=[other] if other else [])

    def _mark(
        self, kind: str, level: Level, cluster: int, pins: list[Pin], title: str | None = None, **subjects: Any
    ) -> Correction:
        self._transaction.entries.append(LogEntry.about(level, "updated", self._language, cluster))
        return self._record(kind, level, cluster, pins, None, title, **subjects)

    def _move(
        self, level: Level, moved: dict[int, Place], target: int | None, out_of: int | None, **subjects: Any
    ) -> Correction:
        what = "article" if level == "event" else "event"
        if not moved:
            raise BadQueryError("name at least one {what}", what=what)
        sources = sorted({place.cluster(level) for place in moved.values()})
        left = [key for key in clusters.members(self._connection, level, sources) if key not in moved]
        beside: dict[int, Place] = {}
        if target is not None:
            target, beside = self._cluster(level, target)
            if target in sources:
                raise BadQueryError("the {what} is already in {level} {target}", what=what, level=level, target=target)
        elif out_of is None or sources != [self._cluster(level, out_of)[0]]:
            raise BadQueryError("every {what} named must be in {level} {out_of}", what=what, level=level, out_of=out_of)
        elif not left:
            raise BadQueryError("that would leave nothing in {level} {out_of}", level=level, out_of=out_of)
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
        conflicts = Conflicts(self._transaction, {place.story for place in places})
        mover = Mover(self._transaction, self._language)
        yield mover
        mover.finish(centrals={})
        broken = conflicts.new()
        conflicts.refuse(number for number, wholly in broken.items() if wholly)
        self._refined = list(broken)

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
        facts |= {"title": title, **self._signature}
        retired, centrals = (mover.retired, mover.displaced) if mover else ({}, {})
        number = corrections.record(self._connection, facts, subjects, pins, retired, centrals)
        if mover:
            moved = [pin.article for pin in pins if pin.was_event is not None]
            corrections.release(self._connection, self._refined, moved, number)
            corrections.supersede(self._connection, mover.retired, number)
        return correction_log.correction(self._connection, number)

    def _lock(self, language: str, what: str) -> None:
        if self._language not in ("", language):
            raise BadQueryError(
                "{what} is in another language ({language}, not {other_language}), and a story has one",
                what=what,
                language=language,
                other_language=self._language,
            )
        self._language = language
        self._transaction.lock([language])

    def _cluster(self, level: Level, cluster_id: int, *, marks: bool = False) -> tuple[int, dict[int, Place]]:
        row = clusters.cluster_row(self._connection, level, stories.resolve(self._connection, level, cluster_id))
        assert row is not None
        self._lock(row.language, f"{level} {cluster_id}")
        current = stories.resolve(self._connection, level, cluster_id)
        correction_log.refuse_stale(self._connection, self._seen, level, [current], marks=marks)
        if self._seen is not None and current != cluster_id:
            raise correction_log.StaleError(
                "the model has merged {level} {id} with another in the meantime", level=level, id=cluster_id
            )
        if not (members := clusters.members(self._connection, level, [current])):
            raise BadQueryError("{level} {cluster_id} no longer has any articles", level=level, cluster_id=cluster_id)
        return current, members

    def _placed(self, article_id: str, namespace: str, *, marks: bool = False) -> tuple[int, Place]:
        for _before_and_under_the_lock in range(2):
            self._lock(export.article(self._connection, article_id, namespace).language, f"article {article_id!r}")
        key = export.key_of(self._connection, article_id, namespace)
        place = clusters.with_reposts(self._connection, [key])[key]
        correction_log.refuse_stale(self._connection, self._seen, "event", [place.event], marks=marks)
        return key, place


def _title(given: str) -> str:
    if not 0 < len(title := " ".join(given.split())) <= MAX_TITLE_CHARS:
        raise BadQueryError("a title must have 1 to {max_title_chars} characters", max_title_chars=MAX_TITLE_CHARS)
    return title


def _named(moved: dict[int, Place]) -> Iterator[Pin]:
    return (Pin(key, "named", *place) for key, place in moved.items())

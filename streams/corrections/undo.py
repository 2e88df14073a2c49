"""Takes a correction back."""

from collections import Counter, defaultdict

from matcher.article import Level
from matcher.errors import ConflictError
from storage import clusters, correction_log, corrections, stories
from storage.backends.sql import AnyRow
from storage.changes import LogEntry
from storage.correction_log import Correction
from streams.corrections.corrector import Conflicts
from streams.mover import Mover
from streams.transaction import WriteTransaction


def undo(transaction: WriteTransaction, correction_id: int, editor: str | None, seen: int | None) -> Correction:
    """What it moved goes back, under its old ids. What has arrived since stays where it is."""
    connection = transaction.connection
    transaction.lock([corrections.correction_row(connection, correction_id).language])
    row = corrections.correction_row(connection, correction_id)
    corrections.refuse_undone(row)
    if seen is not None:  # a page that offers to undo a correction has seen it
        correction_log.refuse_stale(connection, max(seen, row.revision), row.level, [row.cluster], marks=True)
    if later := corrections.refined_by(connection, correction_id):
        raise _built_on(correction_log.correction(connection, later))
    pins = corrections.pins_of(connection, correction_id)
    corrections.mark_undone(connection, correction_id, editor)
    if row.kind in (*corrections.MARKS, "keep"):
        marked = stories.resolve(connection, row.level, row.cluster)
        transaction.entries.append(LogEntry.about(row.level, "updated", row.language, marked))
    else:
        places = clusters.with_reposts(connection, [pin.article for pin in pins]).values()
        conflicts = Conflicts(transaction, {place.story for place in places})
        # A part that goes back into its whole takes no title or mark with it, and only their author may drop them.
        for number in corrections.marks_on(connection, _Return(transaction, row).make(pins)):
            if (mark := correction_log.correction(connection, number)).editor not in (None, editor):
                raise _built_on(mark)
            corrections.mark_undone(connection, number, editor)
        conflicts.refuse(conflicts.new())
        corrections.reinstate(connection, correction_id)
    return correction_log.correction(connection, correction_id)


def _built_on(later: Correction) -> ConflictError:
    return ConflictError(
        "correction {later} ({made}) builds on this one; undo that first", later=later.id, made=later.describe()
    )


class _Return:
    def __init__(self, transaction: WriteTransaction, correction: AnyRow) -> None:
        self._connection, self._level = transaction.connection, correction.level
        self._mover = Mover(transaction, correction.language)
        self._retired = corrections.unpack(correction.retired)
        self._centrals, self._seq = corrections.unpack(correction.centrals), correction.seq
        self._restored: set[tuple[Level, int]] = set()

    def make(self, pins: list[AnyRow]) -> corrections.Retired:
        """Returns the clusters that this empties."""
        moved = [pin for pin in pins if pin.was_event is not None]
        if self._level == "event":
            self._return_articles(moved)
        else:
            self._return_events(pins)
        for level, cluster_id in sorted(self._restored):
            self._mover.restore(level, cluster_id, self._retired[level][cluster_id])
        self._mover.finish(self._centrals)
        self._mover.redirect_again(self._seq)
        return self._mover.retired

    def _return_articles(self, moved: list[AnyRow]) -> None:
        homes = defaultdict(list)
        for pin in moved:
            homes[pin.was_event, pin.was_story].append(pin.article)
        for (was_event, was_story), keys in homes.items():
            event = self._home("event", was_event)
            now = next(iter(clusters.members(self._connection, "event", [event]).values()), None)
            self._mover.move_articles(keys, event, now.story if now else self._home("story", was_story))
        self._mover.fold({pin.article: pin.was_original for pin in moved if pin.was_original and not pin.duplicate_of})

    def _return_events(self, pins: list[AnyRow]) -> None:
        """Events may since have become one across the sides. Each side then takes its own articles."""
        by_event = defaultdict(list)
        for pin in pins:
            by_event[pin.event_id].append(pin)
        for event, own in by_event.items():
            if not any(pin.was_story for pin in own):
                continue
            row = clusters.cluster_row(self._connection, "event", event)
            assert row is not None
            # The event's id stays with the side that it came from, or else with most of its articles.
            [(largest, size)] = Counter(pin.was_story for pin in own).most_common(1)
            owner = next(
                (pin.was_story for pin in own if pin.was_event == event), largest if 2 * size > row.articles else None
            )
            for side in dict.fromkeys(pin.was_story for pin in own if pin.was_story != owner):
                story = self._home("story", side) if side else row.story_id
                self._mover.move_articles(
                    [pin.article for pin in own if pin.was_story == side], self._mover.fresh_id(), story
                )
            if owner:
                self._mover.move_event(event, self._home("story", owner))

    def _home(self, level: Level, old: int) -> int:
        if old not in self._retired[level]:
            return stories.resolve(self._connection, level, old)
        self._restored.add((level, old))
        return old

"""Takes a correction back."""

from collections import defaultdict

from matcher.article import Level
from matcher.errors import ConflictError
from storage import clusters, corrections, review, stories
from storage.backends.sql import AnyRow
from storage.changes import LogEntry
from storage.review import Correction
from streams.corrections.corrector import Conflicts
from streams.mover import Mover
from streams.transaction import WriteTransaction


def undo(transaction: WriteTransaction, correction_id: int) -> Correction:
    """What it moved goes back, under its old ids. What has arrived since stays where it is."""
    connection = transaction.connection
    transaction.lock([corrections.correction_row(connection, correction_id).language])
    row = corrections.correction_row(connection, correction_id)
    corrections.refuse_undone(row)
    if later := corrections.refined_by(connection, correction_id):
        made = review.correction(connection, later)
        raise ConflictError(
            "correction {later} ({made}) builds on this one; undo that first", later=later, made=made.describe()
        )
    pins = corrections.pins_of(connection, correction_id)
    corrections.mark_undone(connection, correction_id)
    if row.kind in (*corrections.MARKS, "keep"):
        marked = stories.resolve(connection, row.level, row.cluster)
        transaction.entries.append(LogEntry.about(row.level, "updated", row.language, marked))
    else:
        places = clusters.with_reposts(connection, [pin.article for pin in pins]).values()
        conflicts = Conflicts(transaction, {place.story for place in places})
        # A part that goes back into its whole takes no title or mark with it.
        for number in corrections.marks_on(connection, _Return(transaction, row).make(pins)):
            corrections.mark_undone(connection, number)
        conflicts.refuse(conflicts.new())
        corrections.reinstate(connection, correction_id)
    return review.correction(connection, correction_id)


class _Return:
    def __init__(self, transaction: WriteTransaction, correction: AnyRow) -> None:
        self._connection, self._level = transaction.connection, correction.level
        self._mover = Mover(transaction, correction.language)
        self._retired = corrections.unpack_retired(correction.retired)
        self._restored: set[tuple[Level, int]] = set()

    def make(self, pins: list[AnyRow]) -> corrections.Retired:
        """Returns the clusters that this empties."""
        moved = [pin for pin in pins if pin.was_event is not None]
        if self._level == "event":
            self._return_articles(moved)
        else:
            self._return_events(moved, pins)
        for level, cluster_id in sorted(self._restored):
            self._mover.restore(level, cluster_id, self._retired[level][cluster_id])
        self._mover.finish()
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

    def _return_events(self, moved: list[AnyRow], pins: list[AnyRow]) -> None:
        origins, parts = defaultdict(set), defaultdict(list)
        for pin in pins:
            origins[pin.event_id].add(pin.was_story)
        for pin in moved:
            parts[pin.event_id, pin.was_story].append(pin.article)
        for (event, was_story), keys in parts.items():
            if len(origins[event]) == 1:
                self._mover.move_event(event, self._home("story", was_story))
            else:  # since then, events from both sides have become one
                self._mover.move_articles(keys, self._mover.fresh_id(), self._home("story", was_story))

    def _home(self, level: Level, old: int) -> int:
        if old not in self._retired[level]:
            return stories.resolve(self._connection, level, old)
        self._restored.add((level, old))
        return old

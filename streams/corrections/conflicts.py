"""Which earlier corrections a change to some stories goes against."""

from collections.abc import Collection, Iterable

from matcher.article import LEVELS
from matcher.errors import ConflictError
from storage.reading import correction_log, corrections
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
            named = (f"{each} ({correction_log.correction(connection, each).describe()})" for each in first)
            raise ConflictError(f"this contradicts correction {', and '.join(named)}; undo that first")

    def _broken(self) -> dict[int, bool]:
        touched = self._story_ids | {entry.story_id for entry in self._transaction.entries if entry.story_id}
        constraints, places = corrections.constraints(self._transaction.connection, touched)
        where = {level: {key: place.cluster(level) for key, place in places.items()} for level in LEVELS}
        return {
            each.correction: each.is_reversed(where[each.level])
            for each in constraints
            if not each.holds(where[each.level])
        }

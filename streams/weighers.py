"""Each language's weigher for the database's current IDF snapshot."""

from matcher.model import Model
from matcher.weighing.document import Weigher
from storage.archive import current_snapshot, snapshot_version
from storage.database import Connection


class Weighers:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._known: dict[str, tuple[int, Weigher]] = {}

    def __call__(self, connection: Connection, language: str) -> tuple[int, Weigher]:
        """With the snapshot's version."""
        known = self._known.get(language)
        if known is None or known[0] != snapshot_version(connection, language):
            version, snapshot = current_snapshot(connection, language)
            known = self._known[language] = version, Weigher(self._model.lexicon(language), snapshot)
        return known

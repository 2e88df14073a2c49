"""Each language's vectoriser for the database's current IDF snapshot."""

from matcher.model import Model
from matcher.tfidf.document import Vectoriser
from storage.database import Connection
from storage.reading.archive import current_snapshot, snapshot_version


class Vectorisers:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._known: dict[str, tuple[int, Vectoriser]] = {}

    def __call__(self, connection: Connection, language: str) -> tuple[int, Vectoriser]:
        """With the snapshot's version."""
        known = self._known.get(language)
        if known is None or known[0] != snapshot_version(connection, language):
            version, snapshot = current_snapshot(connection, language)
            known = self._known[language] = version, Vectoriser(self._model.lexicon(language), snapshot)
        return known

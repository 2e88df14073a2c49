"""The documents in recent use."""

from collections import OrderedDict
from collections.abc import Iterable

from matcher.archive import Archive, KeyedProfile
from matcher.text.document import Document, Vectoriser

_BUDGET = 500 * 2**20  # bytes


class DocumentCache:
    """Nothing leaves until `trim`, so all that a batch fetched stays until the batch ends."""

    def __init__(self, vectoriser: Vectoriser) -> None:
        self.vectoriser, self.nbytes = vectoriser, 0
        self._documents: OrderedDict[int, Document] = OrderedDict()

    def __getitem__(self, key: int) -> Document:
        return self._documents[key]

    def add(self, entry: KeyedProfile) -> Document:
        self.forget([entry.key])
        document = self._documents[entry.key] = self.vectoriser(entry.profile, entry.time)
        self.nbytes += document.nbytes
        return document

    def read(self, archive: Archive, key: int) -> Document:
        """For what is seldom missing: `fetch` reads many at once."""
        if key not in self._documents:
            self.fetch(archive, [key])
        self._documents.move_to_end(key)
        return self._documents[key]

    def fetch(self, archive: Archive, keys: Iterable[int]) -> None:
        missing = []
        for key in set(keys):
            if key in self._documents:
                self._documents.move_to_end(key)
            else:
                missing.append(key)
        for entry in archive.entries(missing):
            self.add(entry)

    def forget(self, keys: Iterable[int]) -> None:
        for key in keys:
            if document := self._documents.pop(key, None):
                self.nbytes -= document.nbytes

    def trim(self) -> None:
        while self.nbytes > _BUDGET:
            self.nbytes -= self._documents.popitem(last=False)[1].nbytes

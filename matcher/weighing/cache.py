"""The documents in recent use."""

from collections import OrderedDict
from collections.abc import Iterable

from matcher.archive import Archive, Entry
from matcher.weighing.document import Document, Weigher

CAPACITY = 70_000  # about 1 GB of Chinese articles


class DocumentCache:
    """Nothing leaves until `trim`, so all that a batch fetched stays until the batch ends."""

    def __init__(self, weigher: Weigher, capacity: int = CAPACITY) -> None:
        self._weigher, self._capacity = weigher, capacity
        self._documents: OrderedDict[int, Document] = OrderedDict()

    def __getitem__(self, key: int) -> Document:
        return self._documents[key]

    def add(self, entry: Entry) -> Document:
        document = self._documents[entry.key] = self._weigher(entry.profile, entry.time)
        return document

    def peek(self, entry: Entry) -> Document:
        """The entry's document, without keeping it."""
        return self._documents.get(entry.key) or self._weigher(entry.profile, entry.time)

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
            self._documents.pop(key, None)

    def trim(self) -> None:
        while len(self._documents) > self._capacity:
            self._documents.popitem(last=False)

"""The documents in recent use."""

from collections import OrderedDict
from collections.abc import Iterable

from matcher.archive import Archive, Entry
from matcher.weighing.document import Document, Weigher

_FEWEST, _MOST = 20_000, 120_000  # 70,000 Chinese articles take about 1 GB


class DocumentCache:
    """Nothing leaves until `trim`, so all that a batch fetched stays until the batch ends."""

    def __init__(self, weigher: Weigher) -> None:
        self.weigher = weigher
        self._documents: OrderedDict[int, Document] = OrderedDict()

    def __getitem__(self, key: int) -> Document:
        return self._documents[key]

    def add(self, entry: Entry) -> Document:
        document = self._documents[entry.key] = self.weigher(entry.profile, entry.time)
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
            self._documents.pop(key, None)

    def trim(self, wanted: int) -> None:
        """Keep about as many as are likely to be wanted again, within limits."""
        for _ in range(len(self._documents) - min(max(wanted, _FEWEST), _MOST)):
            self._documents.popitem(last=False)

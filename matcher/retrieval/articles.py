"""The index of recent articles."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from matcher.archive import ARTICLE_SHARD, Archive, Entry, Stretch
from matcher.article import DAY
from matcher.retrieval.shard import Shard
from matcher.retrieval.sharded_index import ShardedIndex
from matcher.retrieval.vectors import Queries, Vector

UNDATED_REACH = 10_000


class ArticleIndex:
    def __init__(self, window_days: int, vector_of: Callable[[Entry], Vector]) -> None:
        self._window_days = window_days
        self._vector_of = vector_of
        self._index = ShardedIndex(ARTICLE_SHARD)

    def __len__(self) -> int:
        return len(self._index)

    @property
    def nbytes(self) -> int:
        return self._index.nbytes

    def search(self, archive: Archive, entries: Sequence[Entry], queries: Queries) -> None:
        """Offer each query the stored articles in its window."""

        def load(stretch: Stretch) -> None:
            for entry in archive.originals_in(stretch):
                position = entry.time if stretch.axis == "time" and entry.time is not None else entry.arrival
                shard = self._index.loaded(self._index.shard_id(stretch.axis, position))
                assert shard is not None
                shard.add(entry.key, self._vector_of(entry))

        self._index.search(queries, [self._reach(entry) for entry in entries], entries[0].arrival, load)

    def add(self, entry: Entry, vector: Vector) -> None:
        """Shards that are not loaded will read the article from the archive when they are."""
        place = self._index.shard_id
        own = place("undated", entry.arrival) if entry.time is None else place("time", entry.time)
        for shard_id in (own, place("arrival", entry.arrival)):
            if (shard := self._index.loaded(shard_id)) is not None:
                shard.add(entry.key, vector)

    def remove(self, keys: Iterable[int]) -> None:
        self._index.remove(keys)

    def _reach(self, entry: Entry) -> list[Stretch]:
        recent = max(0, entry.arrival - UNDATED_REACH), entry.arrival + 1
        if entry.time is None:
            return [Stretch("arrival", *recent)]
        window = self._window_days * DAY
        return [Stretch("time", entry.time - window, entry.time + window + 1), Stretch("undated", *recent)]


class BatchIndex:
    """Lets the articles of one batch find those before them, by exact cosine."""

    def __init__(self, entries: Sequence[Entry], vectors: Sequence[Vector]) -> None:
        self._shard = Shard()
        for entry, vector in zip(entries, vectors, strict=True):
            self._shard.add(entry.key, vector)
        days = np.array([np.nan if entry.time is None else entry.time // DAY for entry in entries])
        self._days_apart = np.nan_to_num(abs(days[:, None] - days))

    def search(self, queries: Queries, least_days: int, most_days: int) -> None:
        rows = np.arange(len(self._days_apart))
        wanted = (rows < rows[:, None]) & (least_days <= self._days_apart) & (self._days_apart <= most_days)
        self._shard.offer(queries, rows, np.where(wanted, rows, -1))

"""Shards by time or arrival, loaded when a query needs them and dropped when none has for a while."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np

from matcher.archive import Axis, Stretch
from matcher.retrieval.shard import Shard
from matcher.retrieval.vectors import Queries

ShardId = tuple[Axis, int]
_IDLE_ARRIVALS = 20_000


class ShardedIndex:
    def __init__(self, widths: Mapping[Axis, int]) -> None:
        self._widths = widths
        self._shards: dict[ShardId, Shard] = {}
        self._last_used: dict[ShardId, int] = {}

    def __len__(self) -> int:
        return sum(map(len, self._shards.values()))

    @property
    def nbytes(self) -> int:
        return sum(shard.nbytes for shard in self._shards.values())

    def shard_id(self, axis: Axis, position: int) -> ShardId:
        return axis, position // self._widths[axis]

    def loaded(self, shard_id: ShardId) -> Shard | None:
        return self._shards.get(shard_id)

    def remove(self, keys: Iterable[int]) -> None:
        for key in keys:
            for shard in self._shards.values():
                shard.remove(key)

    def search(
        self, queries: Queries, reaches: Sequence[Iterable[Stretch]], arrival: int, load: Callable[[Stretch], None]
    ) -> None:
        """Search, for each query, the shards that its stretches touch. `load` fills the shards that were missing."""
        askers: dict[ShardId, list[int]] = defaultdict(list)
        for row, reach in enumerate(reaches):
            for axis, start, stop in reach:
                for number in range(start // self._widths[axis], (stop - 1) // self._widths[axis] + 1):
                    askers[axis, number].append(row)
        missing = sorted(askers.keys() - self._shards.keys())
        self._shards.update({shard_id: Shard() for shard_id in missing})
        for stretch in self._runs(missing):
            load(stretch)
        for shard_id, rows in askers.items():
            self._last_used[shard_id] = arrival
            if len(self._shards[shard_id]):
                self._shards[shard_id].search(queries, np.array(rows))
        for shard_id in [idle for idle, used in self._last_used.items() if used < arrival - _IDLE_ARRIVALS]:
            del self._shards[shard_id], self._last_used[shard_id]

    def _runs(self, shard_ids: list[ShardId]) -> Iterator[Stretch]:
        first = 0
        for at, (axis, number) in enumerate(shard_ids):
            if shard_ids[at + 1 : at + 2] != [(axis, number + 1)]:
                yield Stretch(axis, shard_ids[first][1] * self._widths[axis], (number + 1) * self._widths[axis])
                first = at + 1

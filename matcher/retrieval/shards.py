"""Searchable sets of vectors by time or arrival, loaded when a query needs them and dropped when none does."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

import faiss
import numpy as np

from matcher.archive import Axis, Stretch
from matcher.arrays import Array
from matcher.retrieval.vectors import BITS, Queries, Vector, signature_of

SHORTLIST = 32
ShardId = tuple[Axis, int]
_IDLE_ARRIVALS = 20_000


def _with_room(array: Array, needed: int) -> Array:
    if needed <= len(array):
        return array
    grown = np.zeros((needed + needed // 4 + 8, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


class Vectors(NamedTuple):
    """Many sparse vectors, end to end."""

    entries: Array  # key, and where its terms start and end
    terms: Array
    weights: Array

    def take(self, slots: Array) -> "Vectors":
        """These entries, in this order, with no gaps between their terms."""
        keys, starts, ends = self.entries[slots].T
        lengths = ends - starts
        new_ends = np.cumsum(lengths)
        kept = np.repeat(ends - new_ends, lengths) + np.arange(lengths.sum())
        return Vectors(np.column_stack([keys, new_ends - lengths, new_ends]), self.terms[kept], self.weights[kept])

    @classmethod
    def joined(cls, parts: Sequence["Vectors"]) -> "Vectors":
        entries, terms, weights = map(np.concatenate, zip(*parts, strict=True))
        offsets = np.cumsum([0, *(len(part.terms) for part in parts[:-1])])
        entries[:, 1:] += np.repeat(offsets, [len(part.entries) for part in parts])[:, None]
        return cls(entries, terms, weights)


class Shard:
    """FAISS scans its signatures, and the nearest of those are compared exactly."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self._slots: dict[int, int] = {}
        self._signatures = np.empty((0, BITS // 8), np.uint8)
        self._is_signed = np.empty(0, np.bool_)
        self._entries = np.empty((0, 3), np.int64)  # these three are as in `Vectors`, with room to grow
        self._terms = np.empty(0, np.uint32)
        self._weights = np.empty(0, np.float32)
        self._used = self._wasted = 0

    def __len__(self) -> int:
        return self._count

    @property
    def _count(self) -> int:
        return len(self._slots)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (self._signatures, self._entries, self._terms, self._weights))

    def keys(self) -> list[int]:
        return list(self._slots)

    def add(self, key: int, vector: Vector) -> None:
        self.remove(key)
        slot, end = self._count, self._used + len(vector.terms)
        self._signatures, self._entries = _with_room(self._signatures, slot + 1), _with_room(self._entries, slot + 1)
        self._terms, self._weights = _with_room(self._terms, end), _with_room(self._weights, end)
        self._is_signed = _with_room(self._is_signed, slot + 1)
        self._entries[slot], self._is_signed[slot] = (key, self._used, end), vector.signature is not None
        if vector.signature is not None:
            self._signatures[slot] = vector.signature
        self._terms[self._used : end], self._weights[self._used : end] = vector.terms, vector.weights
        self._slots[key], self._used = slot, end

    def remove(self, key: int) -> None:
        slot = self._slots.pop(key, None)
        if slot is None:
            return
        self._wasted += int(self._entries[slot, 2] - self._entries[slot, 1])
        if slot != (last := self._count):
            self._signatures[slot], self._entries[slot] = self._signatures[last], self._entries[last]
            self._is_signed[slot] = self._is_signed[last]
            self._slots[int(self._entries[slot, 0])] = slot
        if 2 * self._wasted > self._used:
            self._entries, self._terms, self._weights = self._vectors().take(np.arange(self._count))
            self._used, self._wasted = len(self._terms), 0

    def remove_all(self, keys: Iterable[int]) -> None:
        for key in keys:
            self.remove(key)

    def take_all(self) -> Vectors:
        """It is empty afterwards."""
        vectors = self._vectors()
        self._clear()
        return vectors

    def _vectors(self) -> Vectors:
        return Vectors(self._entries[: self._count], self._terms, self._weights)

    def search(self, queries: Queries, rows: Array) -> None:
        """Adds the entries that seem nearest to the matches of each of these queries."""
        if (count := self._count) <= SHORTLIST:
            self.search_slots(queries, rows, np.tile(np.arange(count), (len(rows), 1)))
            return
        for slot in np.flatnonzero(~self._is_signed[:count]).tolist():
            own = slice(*self._entries[slot, 1:].tolist())
            self._signatures[slot], self._is_signed[slot] = signature_of(self._terms[own], self._weights[own]), True
        _, nearest = faiss.knn_hamming(queries.signatures[rows], self._signatures[:count], SHORTLIST)
        self.search_slots(queries, rows, nearest)

    def search_slots(self, queries: Queries, rows: Array, slots: Array) -> None:
        """Slots count from 0 in the order of adding, for as long as nothing is removed."""
        queries.add(rows, slots, self._entries, self._terms, self._weights)


_Shard = TypeVar("_Shard", bound=Shard)


class ShardedIndex(Generic[_Shard]):
    def __init__(self, widths: Mapping[Axis, int], new_shard: Callable[[ShardId], _Shard]) -> None:
        self._widths, self._new_shard = widths, new_shard
        self._shards: dict[ShardId, _Shard] = {}
        self._last_used: dict[ShardId, int] = {}

    def __len__(self) -> int:
        return sum(map(len, self._shards.values()))

    @property
    def nbytes(self) -> int:
        return sum(shard.nbytes for shard in self._shards.values())

    def shard_id(self, axis: Axis, position: int) -> ShardId:
        return axis, position // self._widths[axis]

    def loaded(self, shard_id: ShardId) -> _Shard | None:
        return self._shards.get(shard_id)

    def all_loaded(self) -> Iterable[_Shard]:
        return self._shards.values()

    def shard_ids(self, stretch: Stretch) -> list[ShardId]:
        axis, start, stop = stretch
        return [(axis, number) for number in range(start // self._widths[axis], (stop - 1) // self._widths[axis] + 1)]

    def remove(self, keys: Collection[int]) -> None:
        for shard in self._shards.values():
            shard.remove_all(keys)

    def search(
        self, queries: Queries, reaches: Sequence[Iterable[Stretch]], arrival: int, load: Callable[[Stretch], None]
    ) -> None:
        """Search, for each query, the shards that its stretches touch. `load` fills the shards that were missing."""
        askers: dict[ShardId, list[int]] = defaultdict(list)
        for row, reach in enumerate(reaches):
            for stretch in reach:
                for shard_id in self.shard_ids(stretch):
                    askers[shard_id].append(row)
        missing = sorted(askers.keys() - self._shards.keys())
        self._shards.update({shard_id: self._new_shard(shard_id) for shard_id in missing})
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

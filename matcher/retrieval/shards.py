"""Searchable sets of vectors by time or arrival, which are loaded when a query needs them and dropped when none does.

FAISS scans the signatures. In a large shard it scans only the latest, and the others are found through postings.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import faiss
import numpy as np

from matcher.archive import Axis, Stretch
from matcher.arrays import Array
from matcher.retrieval.postings import Postings, shortlists
from matcher.retrieval.vectors import BITS, Queries, Vector, signature_of

SHORTLIST = 32
LISTED_FROM = 6000  # entries
_LEAST_TO_LIST = 2000
_QUIET = 8  # searches with no new entry
_BARE, _SIGNED, _LISTED = range(3)
ShardId = tuple[Axis, int]
_IDLE_ARRIVALS = 20_000


def _with_room(array: Array, needed: int) -> Array:
    if needed <= len(array):
        return array
    grown = np.zeros((needed + needed // 4 + 8, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


class Shard:
    def __init__(self) -> None:
        self._slots: dict[int, int] = {}
        self._signatures = np.empty((0, BITS // 8), np.uint8)
        self._entries = np.empty((0, 3), np.int64)  # key, and where its terms start and end
        self._terms = np.empty(0, np.uint32)
        self._weights = np.empty(0, np.float32)
        self._states = np.empty(0, np.uint8)
        self._postings: Postings | None = None
        self._used = self._wasted = self._quiet_searches = 0

    def __len__(self) -> int:
        return len(self._slots)

    @property
    def nbytes(self) -> int:
        arrays: list[Array] = [self._signatures, self._entries, self._terms, self._weights, self._states]
        arrays += self._postings or ()
        return sum(array.nbytes for array in arrays)

    def keys(self) -> list[int]:
        return list(self._slots)

    def add(self, key: int, vector: Vector) -> None:
        self.remove(key)
        slot, end = len(self), self._used + len(vector.terms)
        self._signatures, self._entries = _with_room(self._signatures, slot + 1), _with_room(self._entries, slot + 1)
        self._terms, self._weights = _with_room(self._terms, end), _with_room(self._weights, end)
        self._states = _with_room(self._states, slot + 1)
        self._entries[slot], self._states[slot] = (key, self._used, end), _BARE
        if vector.signature is not None:
            self._signatures[slot], self._states[slot] = vector.signature, _SIGNED
        self._terms[self._used : end], self._weights[self._used : end] = vector.terms, vector.weights
        self._slots[key], self._used, self._quiet_searches = slot, end, 0

    def remove(self, key: int) -> None:
        slot = self._slots.pop(key, None)
        if slot is None:
            return
        self._wasted += int(self._entries[slot, 2] - self._entries[slot, 1])
        last = len(self)
        if slot != last:
            self._signatures[slot], self._entries[slot] = self._signatures[last], self._entries[last]
            self._slots[int(self._entries[slot, 0])] = slot
            self._states[slot] = _SIGNED if self._states[last] == _SIGNED else _BARE  # its postings name its old slot
        self._states[last] = _BARE
        if 2 * self._wasted > self._used:
            self._compact()

    def _compact(self) -> None:
        entries = self._entries[: len(self)]
        lengths = entries[:, 2] - entries[:, 1]
        ends = np.cumsum(lengths)
        kept = np.repeat(entries[:, 2] - ends, lengths) + np.arange(lengths.sum())
        self._terms, self._weights = self._terms[kept], self._weights[kept]
        entries[:, 1], entries[:, 2] = ends - lengths, ends
        self._used, self._wasted = len(kept), 0

    def search(self, queries: Queries, rows: Array) -> None:
        """Adds the entries that seem nearest to the matches of each of these queries."""
        states, entries = self._states[: len(self)], self._entries[: len(self)]
        self._quiet_searches += 1
        # A shard that still grows would be listed again and again.
        allowed = _LEAST_TO_LIST // 10 if self._quiet_searches > _QUIET else max(_LEAST_TO_LIST, len(self) // 6)
        if len(self) >= LISTED_FROM and (states != _LISTED).sum() > allowed:
            self._postings = Postings.of(self._terms, self._weights, entries[:, 1].copy(), entries[:, 2].copy())
            states[:] = _LISTED
        if self._postings:
            self.search_slots(
                queries, rows, shortlists(self._postings, self._states == _LISTED, queries.heaviest, rows, SHORTLIST)
            )
        scanned = np.flatnonzero(states != _LISTED)
        if len(scanned) <= SHORTLIST:
            self.search_slots(queries, rows, np.tile(scanned, (len(rows), 1)))
            return
        for slot in np.flatnonzero(states == _BARE).tolist():
            own = slice(*entries[slot, 1:].tolist())
            self._signatures[slot], states[slot] = signature_of(self._terms[own], self._weights[own]), _SIGNED
        signatures = self._signatures[scanned] if self._postings else self._signatures[: len(self)]
        self.search_slots(queries, rows, scanned[faiss.knn_hamming(queries.signatures[rows], signatures, SHORTLIST)[1]])

    def search_slots(self, queries: Queries, rows: Array, slots: Array) -> None:
        """Slots count from 0 in the order of adding, for as long as nothing is removed."""
        queries.add(rows, slots, self._entries, self._terms, self._weights)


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

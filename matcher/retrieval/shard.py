"""A set of vectors that FAISS can search and that entries can leave."""

import faiss
import numpy as np

from matcher.arrays import Array
from matcher.retrieval.vectors import BITS, Queries, Vector

SHORTLIST = 32


def _with_room(array: Array, needed: int) -> Array:
    if needed <= len(array):
        return array
    grown = np.empty((needed + needed // 2, *array.shape[1:]), array.dtype)
    grown[: len(array)] = array
    return grown


class Shard:
    def __init__(self) -> None:
        self._slots: dict[int, int] = {}
        self._signatures = np.empty((0, BITS // 8), np.uint8)
        self._entries = np.empty((0, 3), np.int64)  # key, and where its terms start and end
        self._terms = np.empty(0, np.uint32)
        self._weights = np.empty(0, np.float32)
        self._used = self._wasted = 0

    def __len__(self) -> int:
        return len(self._slots)

    def keys(self) -> list[int]:
        return list(self._slots)

    def add(self, key: int, vector: Vector) -> None:
        self.remove(key)
        slot, end = len(self), self._used + len(vector.terms)
        self._signatures, self._entries = _with_room(self._signatures, slot + 1), _with_room(self._entries, slot + 1)
        self._terms, self._weights = _with_room(self._terms, end), _with_room(self._weights, end)
        self._signatures[slot], self._entries[slot] = vector.signature, (key, self._used, end)
        self._terms[self._used : end], self._weights[self._used : end] = vector.terms, vector.weights
        self._slots[key], self._used = slot, end

    def remove(self, key: int) -> None:
        slot = self._slots.pop(key, None)
        if slot is None:
            return
        self._wasted += int(self._entries[slot, 2] - self._entries[slot, 1])
        last = len(self)
        if slot != last:
            self._signatures[slot], self._entries[slot] = self._signatures[last], self._entries[last]
            self._slots[int(self._entries[slot, 0])] = slot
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
        """Offer each of these queries the entries with the nearest signatures."""
        if len(self) <= SHORTLIST:
            slots = np.tile(np.arange(len(self)), (len(rows), 1))
        else:
            _, slots = faiss.knn_hamming(queries.signatures[rows], self._signatures[: len(self)], SHORTLIST)
        self.offer(queries, rows, slots)

    def offer(self, queries: Queries, rows: Array, slots: Array) -> None:
        """Slots count from 0 in the order of adding, for as long as nothing is removed."""
        queries.offer(rows, slots, self._entries, self._terms, self._weights)

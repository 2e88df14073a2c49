"""Sparse TF-IDF vectors, their binary signatures, and exact cosines."""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.retrieval.postings import Heaviest

BITS = 2048
_OFFSETS = 2**15
_CELLS = 2**15
_SHORTLIST_OF_SEGMENTS = 48


class Vector(NamedTuple):
    terms: Array  # sorted
    weights: Array  # of unit length
    signature: Array | None = None  # left for the shard to work out, if it needs one


@cache
def _random_signs() -> Array:
    return np.random.default_rng(0).choice(np.array([-1, 1], np.int8), _OFFSETS + BITS)


def signature_of(terms: Array, weights: Array) -> Array:
    """A SimHash: the share of bits in which two differ estimates their angle."""
    return np.packbits(_project(terms, weights, _random_signs()) > 0)


def vector(terms: Array, weights: Array, *, signed: bool = True) -> Vector:
    weights = weights / np.float32(max(float(np.sqrt(weights @ weights)), 1e-9))
    return Vector(terms, weights, signature_of(terms, weights) if signed else None)


@compiled
def _project(terms: Array, weights: Array, signs: Array) -> Array:
    projection = np.zeros(BITS, np.float32)
    # Overlapping windows of one random array are as good as separate rows, and stay in the cache.
    for i in range(len(terms)):
        row, weight = signs[terms[i] % _OFFSETS :], weights[i]
        for bit in range(BITS):
            projection[bit] += weight * np.float32(row[bit])
    return projection


class Queries:
    """A batch of vectors, and the best matches found for each so far."""

    def __init__(self, vectors: Sequence[Vector], top_k: int) -> None:
        self.signatures = np.array([each.signature for each in vectors])
        self._starts = np.cumsum([0, *(len(each.terms) for each in vectors)])
        self._terms = np.concatenate([each.terms for each in vectors])
        self._weights = np.concatenate([each.weights for each in vectors])
        self._keys = np.full((len(vectors), top_k), -1, np.int64)
        self._cosines = np.zeros((len(vectors), top_k), np.float32)
        # Shared by all segments, so that each has fewer entries compared exactly than the one before it.
        self.best_products = np.zeros((len(vectors), _SHORTLIST_OF_SEGMENTS))

    @cached_property
    def heaviest(self) -> Heaviest:
        return Heaviest.of(self._terms, self._weights, self._starts)

    def add(self, rows: Array, slots: Array, entries: Array, terms: Array, weights: Array, unit: float = 1) -> None:
        """Adds to the matches of query `rows[i]` the `entries` (key, start, end) in `slots[i]`, where -1 is padding.

        `unit` is what a 1 in `weights` stands for.
        """
        own = self._starts, self._terms, self._weights if unit == 1 else self._weights * np.float32(unit)
        _rerank(rows, slots, entries, terms, weights, *own, self._keys, self._cosines)

    def results(self) -> list[list[tuple[int, float]]]:
        """For each query, keys and exact cosines, best first."""
        return [
            [match for match in zip(keys, cosines, strict=True) if match[0] >= 0]
            for keys, cosines in zip(self._keys.tolist(), self._cosines.tolist(), strict=True)
        ]


@compiled
def _rerank(
    rows: Array,
    slots: Array,
    entries: Array,
    terms: Array,
    weights: Array,
    starts: Array,
    query_terms: Array,
    query_weights: Array,
    best_keys: Array,
    best_cosines: Array,
) -> None:
    """Up to `weights`, the arguments are those of `Queries.add`; an entry's start and end point into `terms`.

    Query `i` has the terms and weights from `starts[i]` to `starts[i + 1]`. The last two are (queries, top_k).
    """
    # A cell holds one of the query's terms, so that the loop over an entry's terms has no branch to mispredict.
    cell_terms, cell_weights = np.zeros(_CELLS, np.uint32), np.zeros(_CELLS, np.float32)
    crowded = np.empty(len(query_terms), np.int64)  # the query's terms whose cell was taken
    for at in range(len(rows)):
        row, count = rows[at], 0
        for i in range(starts[row], starts[row + 1]):
            cell = query_terms[i] % _CELLS
            if cell_weights[cell]:
                crowded[count] = i
                count += 1
            else:
                cell_terms[cell], cell_weights[cell] = query_terms[i], query_weights[i]
        for slot in slots[at]:
            if slot < 0:
                continue
            own_terms, own_weights = terms[entries[slot, 1] : entries[slot, 2]], weights[entries[slot, 1] :]
            cosine = np.float32(0)
            for i in range(len(own_terms)):
                cell = own_terms[i] & np.uint32(_CELLS - 1)
                cosine += np.float32(cell_terms[cell] == own_terms[i]) * cell_weights[cell] * np.float32(own_weights[i])
            for i in crowded[:count]:
                place = np.searchsorted(own_terms, query_terms[i])
                if place < len(own_terms) and own_terms[place] == query_terms[i]:
                    cosine += query_weights[i] * np.float32(own_weights[place])
            _insert(best_keys[row], best_cosines[row], entries[slot, 0], cosine)
        for i in range(starts[row], starts[row + 1]):
            cell_weights[query_terms[i] % _CELLS] = 0


@compiled
def _insert(keys: Array, cosines: Array, key: int, cosine: np.float32) -> None:
    """Ties go to the lower key, so that the result does not depend on the order of adding."""
    place = len(keys)
    while place and (cosine > cosines[place - 1] or (cosine == cosines[place - 1] and key < keys[place - 1])):
        place -= 1
    if place < len(keys):
        for i in range(len(keys) - 1, place, -1):
            keys[i], cosines[i] = keys[i - 1], cosines[i - 1]
        keys[place], cosines[place] = key, cosine

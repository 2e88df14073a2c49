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
_TABLE = 2**16  # larger than any article's vocabulary


class Vector(NamedTuple):
    terms: Array
    weights: Array  # of unit length
    signature: Array | None = None  # left for the shard to work out, if it needs one


@cache
def _random_signs() -> Array:
    return np.random.default_rng(0).choice(np.array([-1, 1], np.float32), _OFFSETS + BITS)


def signature_of(terms: Array, weights: Array) -> Array:
    """A SimHash: the share of bits in which two differ estimates their angle."""
    return np.packbits(_project(terms, weights, _random_signs()) > 0)


def vector(terms: Array, weights: Array, *, signed: bool = True) -> Vector:
    weights = weights / np.float32(max(float(np.sqrt(weights @ weights)), 1e-9))
    return Vector(terms, weights, signature_of(terms, weights) if signed else None)


@compiled
def _project(terms: Array, weights: Array, signs: Array) -> Array:
    projection = np.zeros(BITS, np.float32)
    for i in range(len(terms)):
        # Overlapping windows of one random array are as good as separate rows, and stay in the cache.
        row, weight = signs[terms[i] % _OFFSETS :], weights[i]
        for bit in range(BITS):
            projection[bit] += weight * row[bit]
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

    @cached_property
    def heaviest(self) -> Heaviest:
        return Heaviest.of(self._terms, self._weights, self._starts)

    def add(self, rows: Array, slots: Array, entries: Array, terms: Array, weights: Array) -> None:
        """Adds to the matches of query `rows[i]` the `entries` (key, start, end) in `slots[i]`, where -1 is padding."""
        _rerank(
            rows, slots, entries, terms, weights, self._starts, self._terms, self._weights, self._keys, self._cosines
        )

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
    table = np.zeros(_TABLE, np.uint16)  # open addressing, from a term to 1 + its place in the query
    for at in range(len(rows)):
        row = rows[at]
        own_terms, own_weights = query_terms[starts[row] : starts[row + 1]], query_weights[starts[row] :]
        for i in range(len(own_terms)):
            cell = np.int64(own_terms[i]) % _TABLE
            while table[cell]:
                cell = (cell + 1) % _TABLE
            table[cell] = i + 1
        for slot in slots[at]:
            if slot < 0:
                continue
            cosine = 0.0
            for i in range(entries[slot, 1], entries[slot, 2]):
                cell = np.int64(terms[i]) & (_TABLE - 1)
                while table[cell]:
                    if own_terms[table[cell] - 1] == terms[i]:
                        cosine += own_weights[table[cell] - 1] * weights[i]
                        break
                    cell = (cell + 1) % _TABLE
            _insert(best_keys[row], best_cosines[row], entries[slot, 0], np.float32(cosine))
        for term in own_terms:
            cell = np.int64(term) % _TABLE
            while table[cell]:
                table[cell] = 0
                cell = (cell + 1) % _TABLE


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

"""An inverted index of each document's heaviest terms. A search costs hardly more as the documents grow in number."""

from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.lookup import directory_of, row_after

LISTED_TERMS = 64
LEVELS = 255  # of a weight that is kept in one byte
_POSTINGS_KEPT = 400  # of one term, for `shortlists`


class Postings(NamedTuple):
    terms: Array  # sorted
    documents: Array
    weights: Array
    directory: Array  # of the terms

    @classmethod
    def of(cls, terms: Array, weights: Array, starts: Array, ends: Array) -> "Postings":
        """Document number `i` has the terms from `starts[i]` to `ends[i]`. A term's documents are in order."""
        listed, documents = _heaviest(weights, starts, ends)
        by_term = np.sort(terms[listed].astype(np.uint64) << 32 | np.arange(len(listed), dtype=np.uint64)) & 0xFFFFFFFF
        listed = listed[by_term]
        in_order = terms[listed]
        return cls(in_order, documents[by_term], weights[listed], directory_of(in_order))

    @classmethod
    def of_heaviest(cls, terms: Array, weights: Array, starts: Array, ends: Array) -> "Postings":
        """As `of`, but a term has only the documents in which it weighs most, and its weights are in LEVELS."""
        listed, documents = _heaviest(weights, starts, ends)
        levels = np.rint(weights[listed] * LEVELS).astype(np.uint64)
        codes = np.sort(terms[listed].astype(np.uint64) << 32 | levels << 24 | documents.astype(np.uint64))
        is_outweighed = codes[:-_POSTINGS_KEPT] >> 32 == codes[_POSTINGS_KEPT:] >> 32
        codes = np.delete(codes, np.flatnonzero(is_outweighed))
        in_order = (codes >> 32).astype(np.uint32)
        return cls(
            in_order, (codes & 0xFFFFFF).astype(np.int32), (codes >> 24).astype(np.uint8), directory_of(in_order)
        )


class Heaviest(NamedTuple):
    """The terms that some documents would be listed under."""

    terms: Array
    documents: Array  # ascending
    weights: Array

    @classmethod
    def of(cls, terms: Array, weights: Array, starts: Array) -> "Heaviest":
        listed, documents = _heaviest(weights, starts[:-1], starts[1:])
        return cls(terms[listed], documents, weights[listed])


@compiled
def top_k(weights: Array) -> Array:
    """The positions of the LISTED_TERMS heaviest terms."""
    return np.argsort(-weights, kind="mergesort")[:LISTED_TERMS]


@compiled
def _heaviest(weights: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    listed = np.empty(np.minimum(ends - starts, LISTED_TERMS).sum(), np.int64)
    documents = np.empty(len(listed), np.int32)
    count = 0
    for document in range(len(starts)):
        own = weights[starts[document] : ends[document]]
        for place in top_k(own) if len(own) > LISTED_TERMS else np.arange(len(own)):
            listed[count], documents[count] = starts[document] + place, document
            count += 1
    return listed, documents


@compiled
def add_to_top_k(keys: Array, values: Array, key: int, value: float) -> None:
    """Inserts the key if its value is among the highest. Both arrays are in descending order of value."""
    place = len(keys) - 1
    if value > values[place]:
        while place and value > values[place - 1]:
            keys[place], values[place] = keys[place - 1], values[place - 1]
            place -= 1
        keys[place], values[place] = key, value


@compiled
def shortlists(postings: Postings, current: Array, queries: Heaviest, rows: Array, best: Array) -> Array:
    """For each row, the `current` documents whose product on listed terms is among its `best`, padded with -1.

    `best` has each query's highest products so far, in descending order, and takes in the new ones.
    """
    found = np.full((len(rows), best.shape[1]), -1, np.int64)
    partial, met = np.zeros(len(current), np.float32), np.empty(len(current) + 1, np.int32)
    for at in range(len(rows)):
        count = 0
        for own in range(
            np.searchsorted(queries.documents, rows[at]), np.searchsorted(queries.documents, rows[at], "right")
        ):
            term, weight = queries.terms[own], queries.weights[own]
            last = row_after(term, postings.terms, postings.directory)
            first = row_after(term - 1, postings.terms, postings.directory) if term else 0
            documents, weights = postings.documents[first:last], postings.weights[first:last]
            for place in range(len(documents) - 1, -1, -1):
                # An unsigned index needs no test for counting from the end.
                document = np.uint32(documents[np.uint32(place)])
                before = partial[document]
                met[np.uint32(count)] = document
                count += before == 0
                partial[document] = before + (weight * np.float32(weights[np.uint32(place)]) + np.float32(1e-9))
        merits = best[rows[at]]
        for document in met[:count]:
            if partial[document] > merits[-1] and current[document]:
                add_to_top_k(found[at], merits, document, partial[document])
            partial[document] = 0
    return found

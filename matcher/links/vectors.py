"""Puts stories of two languages in one space: as weighted terms of the target language, and as their embedding."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from matcher.arrays import Array
from matcher.lang import language
from matcher.links import glosses
from matcher.text.profile import Profile, is_digest

_IN_HEADLINE = 2.5
_TERMS_KEPT = 150
_HASHED = 352
_EMBEDDING_WEIGHT = 0.5  # word vectors blur names, so in finding candidates they count less than the terms


class Sketch(NamedTuple):
    """All that linking compares of a story's text."""

    vector: Array  # the sum of the word vectors, then the terms hashed into a few more dimensions
    terms: Array  # rows of the table, sorted
    weights: Array  # of length 1
    numbers: frozenset[int]  # term hashes


class Table(NamedTuple):
    terms: Array  # sorted hashes of the target language's terms
    idf: Array
    vectors: Array  # int8
    glossed_terms: Array  # sorted hashes
    gloss_ends: Array  # into the next two, for each glossed term
    gloss_terms: Array  # rows of `terms`
    gloss_weights: Array


def _rows(hashes: Array, known: Array) -> tuple[Array, Array]:
    rows = np.minimum(known.searchsorted(hashes), len(known) - 1)
    return rows, known[rows] == hashes


def _of_length_one(rows: Array) -> Array:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9), np.float32)


class Sketcher:
    def __init__(self, table: Table, numbers: Array) -> None:
        """`numbers` are the sorted hashes of those that are worth comparing."""
        self._table, self._numbers = table, numbers
        self._vectors = table.vectors.astype(np.float32)
        signs = np.where(table.terms >> 31, -1, 1).astype(np.float32)
        buckets = signs, table.terms % _HASHED, np.arange(len(signs) + 1)
        self._buckets = sparse.csr_array(buckets, shape=(len(signs), _HASHED))
        weights = table.gloss_weights.astype(np.float32), table.gloss_terms, np.append(0, table.gloss_ends)
        self._glosses = sparse.csr_array(weights, shape=(len(table.glossed_terms), len(table.terms)))

    def __call__(self, code: str, stories: Sequence[Sequence[Profile]]) -> list[Sketch]:
        """From a few articles of each story. A digest adds nothing, so that it is linked to nothing."""
        table, lead = self._table, language(code).lead_tokens
        leads = [
            profile.terms[profile.tokens[: 0 if is_digest(profile) else lead]] for story in stories for profile in story
        ]
        lengths = np.array([len(each) for each in leads])
        headlines = np.array([profile.sentence_ends[0] for story in stories for profile in story])
        owners = np.repeat(np.repeat(np.arange(len(stories)), [len(story) for story in stories]), lengths)
        hashes = np.concatenate(leads)
        positions = np.arange(len(hashes)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        counts = np.where(positions < np.repeat(headlines, lengths), _IN_HEADLINE, 1).astype(np.float32)

        def counted(known: Array) -> sparse.csr_array:
            rows, found = _rows(hashes, known)
            return sparse.csr_array((counts[found], (owners[found], rows[found])), shape=(len(stories), len(known)))

        bags = counted(table.terms)  # glossed text has some too: numbers, and names in Latin letters
        if code == glosses().LANGUAGES[0]:
            bags = bags + counted(table.glossed_terms) @ self._glosses
        bags.sort_indices()
        bags.data = np.minimum(bags.data, bags.data**0.7) * table.idf[bags.indices]
        embeddings, hashed = _of_length_one(bags @ self._vectors), _of_length_one((bags @ self._buckets).toarray())
        vectors = np.hstack([_EMBEDDING_WEIGHT * embeddings, hashed])
        numbers = counted(self._numbers)
        sketches = []
        for at, vector in enumerate(vectors):
            own = slice(bags.indptr[at], bags.indptr[at + 1])
            terms, weights = bags.indices[own], bags.data[own]
            if len(terms) > _TERMS_KEPT:
                kept = np.sort(np.argpartition(-weights, _TERMS_KEPT)[:_TERMS_KEPT])
                terms, weights = terms[kept], weights[kept]
            figures = self._numbers[numbers.indices[numbers.indptr[at] : numbers.indptr[at + 1]]].tolist()
            length = float(weights @ weights) ** 0.5
            sketches.append(Sketch(vector.copy(), terms.copy(), weights / (length or 1), frozenset(figures)))
        return sketches

"""Puts the stories of different languages in one space: an encoder's, or that of the target language's terms."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from matcher.arrays import Array
from matcher.lang import language
from matcher.links import GLOSSED
from matcher.text.profile import Profile, is_digest

_IN_HEADLINE = 2.5
_TERMS_KEPT = 150
_HASHED = 352
_EMBEDDING_WEIGHT = 0.5  # word vectors blur names, so in finding candidates they count less than the terms
_MEAN_PRIOR = 20  # stories; the mean of only a few is their subject, and not their language
_NO_TERMS = np.zeros(0)


class Sketch(NamedTuple):
    """All that linking compares of a story's text."""

    vector: Array  # an encoder's centroid; or the sum of the word vectors, then the terms hashed into more dimensions
    terms: Array  # rows of the table, sorted; with an encoder, none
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


def centred(centroids: Array) -> Array:
    """One language's centroids less their mean, which is what an encoder sees of the language and of all news."""
    return _of_length_one(centroids - centroids.sum(0) / (len(centroids) + _MEAN_PRIOR))


class _Leads:
    """The opening terms of a few articles of each story. A digest has none, so that it is linked to nothing."""

    def __init__(self, code: str, stories: Sequence[Sequence[Profile]]) -> None:
        lead, self._stories = language(code).lead_tokens, len(stories)
        leads = [
            profile.terms[profile.tokens[: 0 if is_digest(profile) else lead]] for story in stories for profile in story
        ]
        lengths = np.array([len(each) for each in leads])
        headlines = np.array([profile.sentence_ends[0] for story in stories for profile in story])
        self._owners = np.repeat(np.repeat(np.arange(len(stories)), [len(story) for story in stories]), lengths)
        self._hashes = np.concatenate(leads)
        positions = np.arange(len(self._hashes)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
        self._counts = np.where(positions < np.repeat(headlines, lengths), _IN_HEADLINE, 1).astype(np.float32)

    def counted(self, known: Array) -> sparse.csr_array:
        """A row for each story, and a column for each of these sorted hashes."""
        rows, found = _rows(self._hashes, known)
        cells = self._counts[found], (self._owners[found], rows[found])
        return sparse.csr_array(cells, shape=(self._stories, len(known)))

    def present(self, known: Array) -> list[frozenset[int]]:
        counts = self.counted(known)
        return [frozenset(each.tolist()) for each in np.split(known[counts.indices], counts.indptr[1:-1])]


def encoded_sketches(
    code: str, stories: Sequence[Sequence[Profile]], centroids: Sequence[Array], numbers: Array
) -> list[Sketch]:
    figures = _Leads(code, stories).present(numbers)
    return [Sketch(vector, _NO_TERMS, _NO_TERMS, own) for vector, own in zip(centroids, figures, strict=True)]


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
        """From a few articles of each story."""
        table, leads = self._table, _Leads(code, stories)
        bags = leads.counted(table.terms)  # glossed text has some too: numbers, and names in Latin letters
        if code == GLOSSED:
            bags = bags + leads.counted(table.glossed_terms) @ self._glosses
        bags.sort_indices()
        bags.data = np.minimum(bags.data, bags.data**0.7) * table.idf[bags.indices]
        embeddings, hashed = _of_length_one(bags @ self._vectors), _of_length_one((bags @ self._buckets).toarray())
        vectors = np.hstack([_EMBEDDING_WEIGHT * embeddings, hashed])
        sketches = []
        for at, (vector, figures) in enumerate(zip(vectors, leads.present(self._numbers), strict=True)):
            own = slice(bags.indptr[at], bags.indptr[at + 1])
            terms, weights = bags.indices[own], bags.data[own]
            if len(terms) > _TERMS_KEPT:
                kept = np.sort(np.argpartition(-weights, _TERMS_KEPT)[:_TERMS_KEPT])
                terms, weights = terms[kept], weights[kept]
            length = float(weights @ weights) ** 0.5
            sketches.append(Sketch(vector.copy(), terms.copy(), weights / (length or 1), figures))
        return sketches

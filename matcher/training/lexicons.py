"""Learns a language's lexicon from its articles."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from matcher.arrays import Array
from matcher.lookup import rows_of
from matcher.neural.distillation import distil
from matcher.text import marks as m
from matcher.text.document import Vectoriser
from matcher.text.lexicon import DIMENSIONS, Lexicon
from matcher.text.profile import Profile

_MIN_DOCUMENTS = 3
_MIN_DOCUMENTS_FOR_VECTOR = 8
_MAX_VECTORS = 24_000
_CONTEXTS = 12_000
_CONTEXT_TOKENS = 24
_CONTEXTS_PER_ARTICLE = 12


def train_lexicon(profiles: Sequence[Profile], groups: Sequence[object]) -> Lexicon:
    """One article of each group (a labelled cluster) is counted, so training names look as rare as new ones will."""
    counted = list(dict(zip(groups, profiles, strict=True)).values())
    terms, positions, frequencies = np.unique(
        np.concatenate([profile.terms for profile in counted]), return_inverse=True, return_counts=True
    )
    marks = np.concatenate([profile.marks for profile in counted])
    as_name = np.bincount(positions, marks & m.NAME != 0)
    undecided = np.bincount(positions, marks & m.MAYBE_NAME != 0)
    # A term that is always undecided, as a Chinese compound is, counts as a name while it is rare.
    is_name = np.where(undecided == frequencies, frequencies < 20, 2 * as_name > frequencies - undecided)

    words = np.flatnonzero((frequencies >= _MIN_DOCUMENTS_FOR_VECTOR) & (np.bincount(positions, marks & m.NUMBER) == 0))
    words = np.sort(words[np.argsort(-frequencies[words], kind="stable")[:_MAX_VECTORS]])
    vectors = _word_vectors(profiles, terms[words], frequencies[words])
    kept = frequencies >= _MIN_DOCUMENTS
    return Lexicon(len(counted), terms[kept], frequencies[kept].astype(np.uint32), is_name[kept], terms[words], vectors)


def with_distilled_vectors(
    lexicon: Lexicon, profiles: Sequence[Profile], encoded: Array, report: Callable[[str], None]
) -> Lexicon:
    """From articles in order of time, and what a sentence encoder makes of each."""
    hashes, vectoriser = np.concatenate([profile.terms for profile in profiles]), Vectoriser(lexicon)
    terms, frequencies = np.unique(hashes, return_counts=True)
    words = np.intersect1d(terms[frequencies >= _MIN_DOCUMENTS], lexicon.terms)
    cells = np.concatenate([vectoriser.weights(profile) for profile in profiles]), rows_of(hashes, words)
    starts = np.cumsum([0, *(len(profile.terms) for profile in profiles)])
    vectors = distil(sparse.csr_array((*cells, starts), (len(profiles), len(words) + 1))[:, :-1], encoded, report)
    vectors *= 127 / np.percentile(np.abs(vectors), 99.9)
    return lexicon._replace(vector_terms=words, vectors=np.round(vectors).clip(-127, 127).astype(np.int8))


def _word_vectors(profiles: Sequence[Profile], words: Array, frequencies: Array) -> Array:
    """The SVD of positive pointwise mutual information between words that share a stretch of text."""
    vectors = np.zeros((len(words), DIMENSIONS), np.float32)
    if len(words) < 2:
        return vectors.astype(np.int8)
    rows, columns = [], []
    for number, profile in enumerate(profiles):
        hashes = profile.terms[profile.tokens[: _CONTEXT_TOKENS * _CONTEXTS_PER_ARTICLE]]
        found = np.searchsorted(words, hashes).clip(max=len(words) - 1)
        known = np.flatnonzero(words[found] == hashes)
        rows.append(number * _CONTEXTS_PER_ARTICLE + known // _CONTEXT_TOKENS)
        columns.append(found[known])
    cells = np.concatenate(rows), np.concatenate(columns)
    shape = len(profiles) * _CONTEXTS_PER_ARTICLE, len(words)
    used = sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape).sign()
    together = (used.T @ used[:, np.argsort(-frequencies, kind="stable")[:_CONTEXTS]]).tocoo()
    by_word, by_context = together.sum(1), together.sum(0) ** 0.75
    information = np.log(together.data * by_context.sum() / (by_word[together.row] * by_context[together.col]))
    together.data = np.maximum(information, 0).astype(np.float32)
    together.eliminate_zeros()
    left, strengths, _ = randomized_svd(together.tocsr(), min(DIMENSIONS, *together.shape), n_iter=4, random_state=0)
    vectors[:, : len(strengths)] = _unit(left * np.sqrt(strengths))
    # Without their common direction, unrelated texts have a cosine near 0.
    vectors = _unit(vectors - np.average(vectors, 0, frequencies))
    return np.round(127 * vectors).astype(np.int8)


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)

"""Recognises near-verbatim copies."""

import numpy as np

from matcher.arrays import Array
from matcher.text import marks as m
from matcher.text.document import COUNT, IDF, Document
from matcher.text.notices import without_shared_notices

MIN_COSINE = 0.75
_MIN_SHARED_SHINGLES = 0.8
_MIN_TITLE_FOUND = 0.5
_MAX_CHANGED_FACTS = 0.1


def _shingles(document: Document) -> Array:
    """Hashes of each three terms in a row: of the body, or of the title where there is next to no body."""
    words = document.terms[document.tokens].astype(np.uint64)
    body = words[document.sentence_ends[0] :]
    words = body if len(body) >= 6 else words
    if len(words) < 3:
        return np.unique(words)
    return np.unique((words[:-2] * 1_000_003 + words[1:-1]) * 1_000_003 + words[2:])


def _title_found(document: Document, is_shared: Array) -> float:
    title = document.tokens[: document.sentence_ends[0]]
    weights = document.stats[title, IDF]
    return float(weights[is_shared[title]].sum() / weights.sum()) if len(title) else 1.0


def _facts_missing(document: Document, is_shared: Array) -> float:
    facts = (document.marks & (m.NAME | m.NUMBER) != 0) & (document.stats[:, COUNT] > 0)
    return float((facts & ~is_shared).sum() / max(facts.sum(), 1))


def is_repost(a: Document, b: Document) -> bool:
    """The same wording, and no sign of one template filled in twice or of a paywall notice under two titles."""
    a, b = without_shared_notices(a, b)
    shingles_a, shingles_b = _shingles(a), _shingles(b)
    shared = len(np.intersect1d(shingles_a, shingles_b, assume_unique=True))
    if not shared or shared < _MIN_SHARED_SHINGLES * max(len(shingles_a), len(shingles_b)):
        return False
    in_b, in_a = np.isin(a.terms, b.terms, assume_unique=True), np.isin(b.terms, a.terms, assume_unique=True)
    if min(_title_found(a, in_b), _title_found(b, in_a)) < _MIN_TITLE_FOUND:
        return False
    if min(_facts_missing(a, in_b), _facts_missing(b, in_a)) > _MAX_CHANGED_FACTS:
        return False
    named = m.NAME | m.TOPICAL | m.IN_HEADLINE
    return not ((a.marks[~in_b] & named == named).any() and (b.marks[~in_a] & named == named).any())

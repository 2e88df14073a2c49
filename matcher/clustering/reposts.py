"""Recognises near-verbatim copies."""

import numpy as np

from matcher.arrays import Array
from matcher.text import marks as m
from matcher.tfidf.document import COUNT, IDF, Document

MIN_COSINE = 0.75
_MIN_SHARED_SHINGLES = 0.8
_MIN_TITLE_FOUND = 0.5
_MAX_CHANGED_FACTS = 0.1
_MAX_TITLE_IN_NOTICE = 0.3
_MIN_SAME_TITLE = 0.9
_LONGEST_NOTICE = 150  # terms; a longer body is an article, under whatever titles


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


def share_only_a_notice(a: Document, b: Document) -> bool:
    """One body under two titles, neither of which it is about: a paywall, or "page not found", in any wording."""
    (title_a, body_a), (title_b, body_b) = (
        np.split(each.terms[each.tokens], each.sentence_ends[:1]) for each in (a, b)
    )
    if not (len(title_a) and len(title_b) and 0 < len(body_a) <= _LONGEST_NOTICE and np.array_equal(body_a, body_b)):
        return False
    about = max(_title_found(each, np.isin(each.terms, body_a)) for each in (a, b))
    alike = min(_title_found(a, np.isin(a.terms, title_b)), _title_found(b, np.isin(b.terms, title_a)))
    return about < _MAX_TITLE_IN_NOTICE and alike < _MIN_SAME_TITLE


def is_repost(a: Document, b: Document) -> bool:
    """The same wording, and no sign of one template filled in twice or of a paywall notice under two titles."""
    shingles_a, shingles_b = _shingles(a), _shingles(b)
    shared = len(np.intersect1d(shingles_a, shingles_b, assume_unique=True))
    if not shared or shared < _MIN_SHARED_SHINGLES * max(len(shingles_a), len(shingles_b)):
        return False
    in_b, in_a = np.isin(a.terms, b.terms, assume_unique=True), np.isin(b.terms, a.terms, assume_unique=True)
    if min(_title_found(a, in_b), _title_found(b, in_a)) < _MIN_TITLE_FOUND:
        return False
    if min(_facts_missing(a, in_b), _facts_missing(b, in_a)) > _MAX_CHANGED_FACTS:
        return False
    if share_only_a_notice(a, b):
        return False
    named = m.NAME | m.TOPICAL | m.IN_HEADLINE
    return not ((a.marks[~in_b] & named == named).any() and (b.marks[~in_a] & named == named).any())

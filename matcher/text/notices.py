"""Finds a paywall notice or a disclaimer in any wording, as what two articles share verbatim and neither is about.

A snapshot learns boilerplate only after a thousand arrivals. This needs just the pair.
"""

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.text.document import CLOSING_TOKENS, IDF, OPENING_TOKENS, Document

# Shares of a headline's weight that the shared passages hold.
_UNRELATED, _RELATED = 0.3, 0.6
# Tokens. More than that is an article, under whatever titles; the second is for two that have text of their own.
_LONGEST_ALONE, _LONGEST_BESIDE_TEXT = 150, 500


def without_shared_notices(a: Document, b: Document) -> tuple[Document, Document]:
    """The very same documents where they share none."""
    if not _intersect(a.passages, b.passages):
        return a, b
    in_a = _shared(a.terms, a.tokens, a.sentence_ends, b.terms, b.tokens, b.sentence_ends)
    if not _is_notice(in_a, a.tokens, a.sentence_ends, a.stats):
        return a, b
    in_b = _shared(b.terms, b.tokens, b.sentence_ends, a.terms, a.tokens, a.sentence_ends)
    return (a.without(in_a), b.without(in_b)) if _is_notice(in_b, b.tokens, b.sentence_ends, b.stats) else (a, b)


@compiled
def _intersect(a: Array, b: Array) -> bool:
    i = j = 0
    while i < len(a) and j < len(b):
        if a[i] == b[j]:
            return True
        i, j = i + (a[i] < b[j]), j + (b[j] < a[i])
    return False


@compiled
def _same_start(a: Array, b: Array) -> int:
    count = 0
    while count < min(len(a), len(b)) and a[count] == b[count]:
        count += 1
    return count


@compiled
def _shared(terms: Array, tokens: Array, ends: Array, their_terms: Array, theirs: Array, their_ends: Array) -> Array:
    """Marks the tokens of the sentences, the opening and the close that the other body has too."""
    own, other, shared = terms[tokens], their_terms[theirs], np.zeros(len(tokens), np.bool_)
    for i in range(1, len(ends)):
        start, end = ends[i - 1], ends[i]
        for j in range(1, len(their_ends)):
            if their_ends[j] - their_ends[j - 1] != end - start:
                continue
            if _same_start(own[start:end], other[their_ends[j - 1] : their_ends[j]]) == end - start:
                shared[start:end] = True
                break
    body, their_body = own[ends[0] :], other[their_ends[0] :]
    opening, close = _same_start(body, their_body), _same_start(body[::-1], their_body[::-1])
    if opening >= OPENING_TOKENS:
        shared[ends[0] : ends[0] + opening] = True
    if close >= CLOSING_TOKENS:
        shared[len(own) - close :] = True
    return shared


@compiled
def _is_notice(shared: Array, tokens: Array, ends: Array, stats: Array) -> bool:
    """Whether the shared tokens say little of the headline: the title, or else the first sentence."""
    headline_end = 0
    for end in ends:
        if headline_end == 0:
            headline_end = int(end)
    if shared[:headline_end].any():
        return False
    in_shared, in_own = np.zeros(len(stats), np.bool_), np.zeros(len(stats), np.bool_)
    for i in range(headline_end, len(tokens)):
        (in_shared if shared[i] else in_own)[tokens[i]] = True
    whole = by_shared = by_own = 0.0
    for term in tokens[:headline_end]:
        whole += stats[term, IDF]
        by_shared += stats[term, IDF] * in_shared[term]
        by_own += stats[term, IDF] * in_own[term]
    if by_own > by_shared:
        return bool(by_shared < _RELATED * whole and shared.sum() <= _LONGEST_BESIDE_TEXT)
    return bool(by_shared < _UNRELATED * whole and shared.sum() <= _LONGEST_ALONE)

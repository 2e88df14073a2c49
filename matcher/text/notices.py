"""Finds a paywall notice or a disclaimer in any wording, as what two articles share verbatim and neither is about.

A form counts too: the few labels that a feed fills with each item's own numbers, as in "Votes: 17".
A snapshot learns boilerplate only after a thousand arrivals. This needs just the pair.
"""

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.text import marks as m
from matcher.text.document import CLOSING_TOKENS, IDF, OPENING_TOKENS, Document

# Shares of a headline's weight that the shared passages hold.
_UNRELATED, _RELATED = 0.3, 0.6
# Tokens. More than that is an article, under whatever titles; the second is for two that have text of their own.
_LONGEST_ALONE, _LONGEST_BESIDE_TEXT = 150, 500
_LONGEST_FORM, _LONGEST_FIELD = 30, 8
_TOKENS_A_NUMBER = 6  # at most, where the fields of a form run on in one line
_MIN_SHARE_OF_FORM = 0.6  # the rest of a body may be a user's name or a site's


def without_shared_notices(a: Document, b: Document) -> tuple[Document, Document]:
    """The very same documents where they share none."""
    if max(len(a.tokens), len(b.tokens)) <= 2 * _LONGEST_FORM and _is_form(a, b) and _is_form(b, a):
        return _without_body(a), _without_body(b)
    if not share_a_passage(a, b):
        return a, b
    in_a = _shared(a.terms, a.tokens, a.sentence_ends, b.terms, b.tokens, b.sentence_ends)
    if not _is_notice(in_a, a.tokens, a.sentence_ends, a.stats):
        return a, b
    in_b = _shared(b.terms, b.tokens, b.sentence_ends, a.terms, a.tokens, a.sentence_ends)
    return (a.without(in_a), b.without(in_b)) if _is_notice(in_b, b.tokens, b.sentence_ends, b.stats) else (a, b)


def share_a_passage(a: Document, b: Document) -> bool:
    return _intersect(a.passages, b.passages)


def _is_form(own: Document, other: Document) -> bool:
    return _fills_form(own.terms, own.tokens, own.sentence_ends, own.marks, other.terms)


def _without_body(document: Document) -> Document:
    return document.without(np.arange(len(document.tokens)) >= document.sentence_ends[0])


@compiled
def _fills_form(terms: Array, tokens: Array, ends: Array, marks: Array, their_terms: Array) -> bool:
    """Whether a body is short fields, apart from its headline, and mostly numbers and the other article's words."""
    body = tokens[ends[0] :]
    if not ends[0] or not 0 < len(body) <= _LONGEST_FORM:
        return False
    numbers = shared = of_headline = 0
    for term in body:
        if marks[term] & m.NUMBER:
            numbers += 1
        elif marks[term] & m.IN_HEADLINE:
            of_headline += 1
    longest = 0
    for i in range(1, len(ends)):
        longest = max(longest, int(ends[i]) - int(ends[i - 1]))
    if of_headline > 1 or longest > max(_LONGEST_FIELD, _TOKENS_A_NUMBER * numbers):
        return False
    for term in body:
        if not marks[term] & m.NUMBER:
            at = np.searchsorted(their_terms, terms[term])
            shared += at < len(their_terms) and their_terms[at] == terms[term]
    return shared > of_headline and shared + numbers >= _MIN_SHARE_OF_FORM * len(body)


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

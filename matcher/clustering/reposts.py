"""Tells near-verbatim copies, whole or cut short, from corrections and from notices that recur."""

from functools import cache

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY
from matcher.lang.corrections import LABELS
from matcher.text import marks as m
from matcher.text.document import COUNT, IDF, LEAD_TOKENS, Document
from matcher.text.normalise import fold
from matcher.text.notices import share_a_passage, without_shared_notices
from matcher.text.profiler import _grams

MIN_COSINE_OF_CUT = 0.2  # a long article's first sentence is this far from the whole
MIN_COSINE_OF_WHOLE = 0.75
_MIN_SHARED_SHINGLES = 0.8
_MIN_TITLE_FOUND, _MIN_TITLE_IN_CUT = 0.5, 0.65
_MAX_CHANGED_FACTS = 0.1
_MOST_REWORDED = 2  # terms of a sentence
# Tokens of a body.
_SHORTEST_BODY, _SHORTEST_CUT, _LONGEST_NOTICE = 6, 10, 40
# Seconds. A daily item comes a few hours early or late, and a copy of a text may come on the next day.
_NEXT_DAY, _DAY_AFTER_NEXT = 20 * 3600, 44 * 3600
_PUNCTUAL = 1800  # what comes again at the same time of day is on a schedule


def is_repost(copy: Document, original: Document, cosine: float = 1.0) -> bool:
    """Whether `copy` says what `original` says, or a part of it, in the same words. A known `cosine` saves work."""
    if cosine < MIN_COSINE_OF_WHOLE and not (
        share_a_passage(copy, original) and copy.body_length < _MIN_SHARED_SHINGLES * original.body_length
    ):
        return False
    a, b = without_shared_notices(copy, original)
    own, other = _shingles(a), _shingles(b)
    distinct, theirs = set(own), set(other)
    shared = len(distinct & theirs)
    if not shared or shared < _MIN_SHARED_SHINGLES * len(distinct) or _is_too_late(a, b):
        return False
    in_b, in_a = _used_by(a, b), _used_by(b, a)
    if shared < _MIN_SHARED_SHINGLES * len(theirs):
        # A follow-up repeats the background under a new lead, and a report of something else may quote a whole brief.
        opening = own[: 2 * _SHORTEST_CUT]
        if a.body_length < _SHORTEST_CUT or 2 * len(theirs.intersection(opening)) < len(set(opening)):
            return False
        if _title_found(b, in_a) < _MIN_TITLE_IN_CUT:
            return False
    if min(_title_found(a, in_b), _title_found(b, in_a)) < _MIN_TITLE_FOUND:
        return False  # such as a paywall's notice under two titles
    if min(_facts_missing(a, in_b), _facts_missing(b, in_a)) > _MAX_CHANGED_FACTS:
        return False
    if _has_own_subject(a, in_b) and _has_own_subject(b, in_a):
        return False
    if _negates(copy, original):
        return False
    return _is_labelled_correction(a) == _is_labelled_correction(b) and not _changes_a_figure(copy, original)


def recurs(a: Document, b: Document) -> bool:
    """One headline on two days, for two happenings: it stands alone, or over a short notice, or over new figures."""
    if _seconds_apart(a, b) < _NEXT_DAY or not len(title := _title(a)) or not np.array_equal(title, _title(b)):
        return False
    return _is_too_late(a, b) or _changes_a_figure(a, b)


def _seconds_apart(a: Document, b: Document) -> int:
    return 0 if a.time is None or b.time is None else abs(a.time - b.time)


def _is_too_late(a: Document, b: Document) -> bool:
    """The fewer the words, the sooner they may be written again about something else."""
    length, apart = max(a.body_length, b.body_length), _seconds_apart(a, b)
    if length < _SHORTEST_BODY:
        return apart >= _NEXT_DAY
    return length <= _LONGEST_NOTICE and (apart >= _DAY_AFTER_NEXT or abs(apart - DAY) <= _PUNCTUAL)


def _title(document: Document) -> Array:
    return document.terms[document.tokens[: document.sentence_ends[0]]]


def _used_by(document: Document, other: Document) -> Array:
    """For each of the document's terms, whether the other has it."""
    return other.terms.take(other.terms.searchsorted(document.terms), mode="clip") == document.terms


def _shingles(document: Document) -> list[int]:
    """Hashes of each three terms in a row: of the body, or of the title where there is next to no body."""
    start = document.sentence_ends[0] if document.body_length >= _SHORTEST_BODY else 0
    words = document.terms[document.tokens[start:]].astype(np.uint64)
    if len(words) >= 3:
        words = (words[:-2] * 1_000_003 + words[1:-1]) * 1_000_003 + words[2:]
    return list(words.tolist())


def _title_found(document: Document, is_shared: Array) -> float:
    title = document.tokens[: document.sentence_ends[0]]
    weights = document.stats[title, IDF]
    return float(weights[is_shared[title]].sum() / weights.sum()) if len(title) else 1.0


def _facts_missing(document: Document, is_shared: Array) -> float:
    facts = (document.marks & (m.NAME | m.NUMBER) != 0) & (document.stats[:, COUNT] > 0)
    return float((facts & ~is_shared).sum() / max(facts.sum(), 1))


def _has_own_subject(document: Document, is_shared: Array) -> bool:
    """Its headline has a word that the other article lacks: a name, or one that its body repeats."""
    own = ~is_shared & (document.marks & m.IN_HEADLINE != 0)
    is_name = document.marks & (m.NAME | m.TOPICAL) == m.NAME | m.TOPICAL
    return bool((own & (is_name | (document.stats[:, COUNT] > 1))).any())


def _changes_a_figure(a: Document, b: Document) -> bool:
    """Between the same two words of their leads, each has a number that the other lacks."""

    def places(own: Document, other: Document) -> set[tuple[int, int]]:
        lead = own.tokens[:LEAD_TOKENS]
        words = [0, *own.terms[lead].tolist(), 0]
        numbers = np.flatnonzero(own.marks[lead] & m.NUMBER).tolist()
        return {(words[at], words[at + 2]) for at in numbers if words[at + 1] not in other.terms}

    return bool((first := places(a, b)) and first & places(b, a))


def _negates(a: Document, b: Document) -> bool:
    """Their titles, or their first sentences, have much the same terms and differ by a negation."""

    def claim(document: Document, at: int) -> set[int]:
        terms, tokens, ends, *_ = document.profile
        return set(terms[tokens[ends[at - 1] if at else 0 : ends[at]]].tolist())

    counts = zip(a.profile.negations.tolist(), b.profile.negations.tolist(), strict=False)
    claims = ((claim(a, at), claim(b, at)) for at, (own, other) in enumerate(counts) if own != other)
    return any(len(own ^ other) <= _MOST_REWORDED for own, other in claims)


@cache
def _label_grams() -> list[set[int]]:
    """A profile holds no text, and its terms depend on the language's stemmer. Its headline's n-grams do not."""
    forms = {fold(form) for label in LABELS for form in (label, label.upper(), label.title())}
    words = [np.frombuffer(form.encode("utf-32-le"), np.uint32).copy() for form in forms]
    return [set(_grams(np.array([[0, m.CONTENT, 0, len(word)]]), word).tolist()) for word in words]


def _is_labelled_correction(document: Document) -> bool:
    return any(map(set(document.profile.headline_grams.tolist()).issuperset, _label_grams()))

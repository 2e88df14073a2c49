"""Templated items: one wording, filled in for two subjects. Labelled feeds hold too few for the network to learn."""

import numpy as np

from matcher.arrays import Array
from matcher.scoring.overall import OVERALL
from matcher.text import marks as m
from matcher.tfidf.document import COUNT, Document

_WORD_PAIRS, _HEADLINE_GRAMS = OVERALL.index("word pairs"), OVERALL.index("headline grams")
_SAME_TEXT, _SAME_HEADLINE = 0.5, 0.3
_UNUSED = -1


def _marks_of_opening(own: Document, other: Document) -> int:
    """How `other` uses the first word of `own`."""
    term = own.terms[own.tokens[0]]
    at = np.searchsorted(other.terms, term)
    used = at < len(other.terms) and other.terms[at] == term and other.stats[at, COUNT]
    return int(other.marks[at]) if used else _UNUSED


def have_other_subjects(a: Document, b: Document, overall: Array) -> bool:
    """Each opens with a name that the other lacks. One place may turn up far down the other's text."""
    if not (len(a.tokens) and len(b.tokens) and (openings := a.marks[a.tokens[0]] & b.marks[b.tokens[0]]) & m.NAME):
        return False
    least, most = sorted((_marks_of_opening(a, b), _marks_of_opening(b, a)))
    if openings & m.PLACE and overall[_HEADLINE_GRAMS] > _SAME_HEADLINE:
        return least == _UNUSED and (most == _UNUSED or not most & m.IN_LEAD)
    return most == _UNUSED and bool(overall[_WORD_PAIRS] > _SAME_TEXT)

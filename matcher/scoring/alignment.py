"""Puts two documents on one vocabulary, with spelling variants of a name as one term."""

from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.scoring.packing import Side
from matcher.tfidf.document import COUNT, IDF

_LONG_NAME = 9
_WELL_KNOWN_IDF = 7.5  # two well-known names are different things, however alike: Iceland, Ireland


class Aligned(NamedTuple):
    """Each array's first axis is the side, except `idf`."""

    of_a: Array  # a's terms to joint terms
    of_b: Array
    stats: Array  # (2, the document's four columns, joint terms)
    marks: Array
    idf: Array


@compiled
def levenshtein(a: Array, b: Array) -> int:
    """Written out because it runs inside the compiled loop over pairs, where no library can be called."""
    row = np.arange(len(b) + 1)
    for i in range(len(a)):
        diagonal, row[0] = row[0], i + 1
        for j in range(len(b)):
            diagonal, row[j + 1] = row[j + 1], min(row[j + 1] + 1, row[j] + 1, diagonal + (a[i] != b[j]))
    return row[len(b)]


@compiled
def are_variants(a: Array, b: Array) -> bool:
    """For two spellings as a profile keeps them; it keeps none that is short or holds a digit."""
    allowed = 2 if min(len(a), len(b)) >= _LONG_NAME else 1
    if abs(len(a) - len(b)) > allowed or a[0] != b[0]:
        return False
    # In Chinese the last character is the head of the word: 人民医院 is not 人民医生.
    if a[0] >= 0x3040 and a[-1] != b[-1]:
        return False
    return levenshtein(a, b) <= allowed


@compiled
def align(a: Side, b: Side) -> Aligned:
    size = len(a.terms)
    of_b = np.full(len(b.terms), -1, np.int64)
    taken = np.zeros(size, np.bool_)
    i = j = 0
    while i < size and j < len(b.terms):
        term_a, term_b = a.terms[i], b.terms[j]
        if term_a == term_b:
            of_b[j], taken[i] = i, True
        i += term_a <= term_b
        j += term_b <= term_a
    for i in range(len(a.spellings)):
        for j in range(len(b.spellings)):
            term_a, term_b = a.spellings[i, 0], b.spellings[j, 0]
            if a.spellings[i, 2] != b.spellings[j, 2] or taken[term_a] or of_b[term_b] >= 0:
                continue
            rare = max(a.stats[term_a, IDF], b.stats[term_b, IDF]) > _WELL_KNOWN_IDF or a.spellings[i, 2] >= 0x3040
            if rare and are_variants(
                a.spellings[i, 2 : 2 + a.spellings[i, 1]], b.spellings[j, 2 : 2 + b.spellings[j, 1]]
            ):
                of_b[term_b], taken[term_a] = term_a, True
    for j in range(len(of_b)):
        if of_b[j] < 0:
            of_b[j] = size
            size += 1

    aligned = Aligned(
        np.arange(len(a.terms)),
        of_b,
        np.zeros((2, 4, size), np.float32),
        np.zeros((2, size), np.uint8),
        np.zeros(size, np.float32),
    )
    _spread(aligned, 0, a, aligned.of_a)
    _spread(aligned, 1, b, of_b)
    return aligned


@compiled
def _spread(aligned: Aligned, which: int, document: Side, joint: Array) -> None:
    stats, marks, idf, own = aligned.stats, aligned.marks, aligned.idf, document.stats
    for term in range(len(joint)):
        if own[term, COUNT]:
            at = joint[term]
            for column in range(4):
                stats[which, column, at] = own[term, column]
            marks[which, at] = document.marks[term]
            idf[at] = max(idf[at], own[term, IDF])

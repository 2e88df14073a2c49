"""Packs a batch's documents into flat arrays, and puts each pair on one vocabulary."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.text.document import COUNT, IDF, Document

Pairs = Sequence[tuple[Document, Document]]
_LONG_NAME = 9
_FIRST_CJK = 0x3040  # the code point from which kana and Han characters begin
_WELL_KNOWN_IDF = 7.5  # two well-known names are different things, however alike: Iceland, Ireland


class Side(NamedTuple):
    """One document's arrays, or in a `Packed` those of all documents end to end."""

    terms: Array
    stats: Array
    marks: Array
    tokens: Array
    sentence_ends: Array
    concepts: Array
    spellings: Array
    headline_grams: Array
    lead_grams: Array
    embedding: Array


class Packed(NamedTuple):
    arrays: Side
    starts: Array  # (documents + 1, arrays)
    pairs: Array  # (pairs, 2) document numbers
    times: Array  # (pairs, 2), NaN where unknown
    outlets: Array  # (pairs, 2) hashes, -1 where unknown


def _arrays(document: Document) -> tuple[Array, ...]:
    profile = document.profile
    return (
        profile.terms,
        document.stats,
        document.marks,
        document.tokens,
        document.sentence_ends,
        document.concepts,
        profile.spellings,
        profile.headline_grams,
        profile.lead_grams,
        document.embedding,
    )


def in_order(a: Document, b: Document) -> tuple[Document, Document]:
    """The shorter first, ties settled by content: a score then cannot depend on the order given."""
    if len(a.tokens) != len(b.tokens):
        return (a, b) if len(a.tokens) < len(b.tokens) else (b, a)
    return (a, b) if a.profile.to_bytes() <= b.profile.to_bytes() else (b, a)


def pack(pairs: Pairs) -> Packed:
    """The pairs must be `in_order`."""
    numbers: dict[Document, int] = {}
    numbered = [numbers.setdefault(document, len(numbers)) for pair in pairs for document in pair]
    columns = list(zip(*map(_arrays, numbers), strict=True))
    starts = np.zeros((len(numbers) + 1, len(columns)), np.int64)
    starts[1:] = np.cumsum([list(map(len, column)) for column in columns], axis=1).T
    times = np.array([np.nan if document.time is None else document.time for document in numbers], np.float64)
    ends = np.array(numbered).reshape(-1, 2)
    outlets = np.array([(document.profile.outlet.tolist() or [-1])[0] for document in numbers], np.int64)
    return Packed(Side(*map(np.concatenate, columns)), starts, ends, times[ends], outlets[ends])


@compiled
def side(packed: Packed, document: int) -> Side:
    arrays, start, end = packed.arrays, packed.starts[document], packed.starts[document + 1]
    return Side(
        arrays.terms[start[0] : end[0]],
        arrays.stats[start[1] : end[1]],
        arrays.marks[start[2] : end[2]],
        arrays.tokens[start[3] : end[3]],
        arrays.sentence_ends[start[4] : end[4]],
        arrays.concepts[start[5] : end[5]],
        arrays.spellings[start[6] : end[6]],
        arrays.headline_grams[start[7] : end[7]],
        arrays.lead_grams[start[8] : end[8]],
        arrays.embedding[start[9] : end[9]],
    )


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
    if a[0] >= _FIRST_CJK and a[-1] != b[-1]:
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
            rare = max(a.stats[term_a, IDF], b.stats[term_b, IDF]) > _WELL_KNOWN_IDF or a.spellings[i, 2] >= _FIRST_CJK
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

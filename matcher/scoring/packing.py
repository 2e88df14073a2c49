"""Many documents in a few flat arrays, so that one compiled call handles a whole batch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.tfidf.document import Document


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
    meaning: Array


class Packed(NamedTuple):
    arrays: Side
    starts: Array  # (documents + 1, arrays)
    times: Array  # NaN where unknown
    pairs: Array  # (pairs, 2) document numbers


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
        document.meaning,
    )


def in_order(a: Document, b: Document) -> tuple[Document, Document]:
    """The shorter first, ties settled by content: a score then cannot depend on the order given."""
    if len(a.tokens) != len(b.tokens):
        return (a, b) if len(a.tokens) < len(b.tokens) else (b, a)
    return (a, b) if a.profile.to_bytes() <= b.profile.to_bytes() else (b, a)


def pack(pairs: Sequence[tuple[Document, Document]]) -> Packed:
    """The pairs must be `in_order`."""
    numbers: dict[Document, int] = {}
    numbered = [numbers.setdefault(document, len(numbers)) for pair in pairs for document in pair]
    columns = list(zip(*map(_arrays, numbers), strict=True))
    starts = np.zeros((len(numbers) + 1, len(columns)), np.int64)
    starts[1:] = np.cumsum([list(map(len, column)) for column in columns], axis=1).T
    times = np.array([np.nan if document.time is None else document.time for document in numbers], np.float64)
    return Packed(Side(*map(np.concatenate, columns)), starts, times, np.array(numbered).reshape(-1, 2))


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
        arrays.meaning[start[9] : end[9]],
    )

"""The Siam view's input: each article's sentences as word vectors, once per batch however many pairs it is in."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.weighing.document import Document
from matcher.weighing.lexicon import DIMENSIONS

SENTENCES = 24
WORDS = 20


class Words(NamedTuple):
    vectors: Array  # (sentences, WORDS, DIMENSIONS), int8
    lengths: Array
    rows: Array  # (pairs, side, SENTENCES): the row of each sentence, or -1


def words_of(pairs: Sequence[tuple[Document, Document]]) -> Words:
    embedded = {
        document: _embed(document.tokens, document.sentence_ends, document.vector_rows, document.vectors)
        for document in dict.fromkeys(document for pair in pairs for document in pair)
    }
    rows, start = {}, 0
    for document, (_, lengths) in embedded.items():
        rows[document] = np.where(np.arange(SENTENCES) < len(lengths), start + np.arange(SENTENCES), -1)
        start += len(lengths)
    vectors, lengths = map(np.concatenate, zip(*embedded.values(), strict=True))
    return Words(vectors, lengths, np.array([(rows[a], rows[b]) for a, b in pairs]))


@compiled
def _embed(tokens: Array, ends: Array, vector_rows: Array, table: Array) -> tuple[Array, Array]:
    vectors = np.zeros((min(len(ends), SENTENCES), WORDS, DIMENSIONS), np.int8)
    lengths = np.zeros(len(vectors), np.int64)
    start = 0
    for sentence in range(len(vectors)):
        for token in tokens[start : ends[sentence]]:
            if vector_rows[token] >= 0 and lengths[sentence] < WORDS:
                for i in range(DIMENSIONS):
                    vectors[sentence, lengths[sentence], i] = table[vector_rows[token], i]
                lengths[sentence] += 1
        start = int(ends[sentence])
    return vectors, lengths

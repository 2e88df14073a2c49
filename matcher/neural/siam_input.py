"""The Siam view's input: each article's sentences as word vectors, once per batch however many pairs it is in."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.tfidf.document import Document
from matcher.tfidf.lexicon import DIMENSIONS

SENTENCES = 16
WORDS = 16


class Words(NamedTuple):
    vectors: Array  # of the batch's distinct words, after a row of zeros
    words: Array  # (sentences, WORDS) rows of `vectors`
    rows: Array  # (pairs, side, SENTENCES): the row in `words` of each sentence, or -1


def words_of(pairs: Sequence[tuple[Document, Document]]) -> Words:
    by_lexicon: dict[int, list[Document]] = defaultdict(list)
    for document in dict.fromkeys(document for pair in pairs for document in pair):
        by_lexicon[id(document.vectors)].append(document)
    vectors, words, rows, start = [np.zeros((1, DIMENSIONS), np.int8)], [], {}, 0
    for documents in by_lexicon.values():
        own = [_sentences(each.tokens, each.sentence_ends, each.vector_rows) for each in documents]
        for document, sentences in zip(documents, own, strict=True):
            rows[document] = np.where(np.arange(SENTENCES) < len(sentences), start + np.arange(SENTENCES), -1)
            start += len(sentences)
        found = np.concatenate(own)
        used = np.flatnonzero(np.bincount(found[found >= 0]))
        renumbered = np.zeros(len(documents[0].vectors) + 1, np.int64)  # the last is for -1
        renumbered[used] = sum(map(len, vectors)) + np.arange(len(used))
        words.append(renumbered[found])
        vectors.append(documents[0].vectors[used])
    return Words(np.concatenate(vectors), np.concatenate(words), np.array([(rows[a], rows[b]) for a, b in pairs]))


@compiled
def _sentences(tokens: Array, ends: Array, vector_rows: Array) -> Array:
    sentences = np.full((min(len(ends), SENTENCES), WORDS), -1, np.int64)
    start = 0
    for sentence in range(len(sentences)):
        length = 0
        for token in tokens[start : ends[sentence]]:
            if vector_rows[token] >= 0 and length < WORDS:
                sentences[sentence, length] = vector_rows[token]
                length += 1
        start = int(ends[sentence])
    return sentences

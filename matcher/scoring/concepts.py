"""A pair's concepts, and the sentences of each article that belong to each. Sets of sentences are bit masks."""

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.scoring.alignment import Aligned
from matcher.scoring.communities import find_communities
from matcher.scoring.packing import Side
from matcher.tfidf.document import CONCEPTS

HEADLINE, LEAD, DUMMY = range(3)
FIXED_VERTICES = 3
MAX_VERTICES = FIXED_VERTICES + 2 * CONCEPTS
MAX_SENTENCES = 63
_LEAD_SENTENCES = 3


@compiled
def count_bits(mask: int) -> int:
    count = 0
    while mask:
        mask &= mask - 1
        count += 1
    return count


@compiled
def _keywords(a: Side, b: Side, aligned: Aligned) -> Array:
    keywords = np.empty(2 * CONCEPTS, np.int64)
    count = 0
    for term in a.concepts:
        keywords[count] = term
        count += 1
    for term in b.concepts:
        known = False
        for other in a.concepts:
            known |= aligned.of_b[term] == other
        if not known:
            keywords[count] = aligned.of_b[term]
            count += 1
    return keywords[:count]


@compiled
def _sentences_by_term(document: Side, joint: Array, by_term: Array, fixed: Array) -> None:
    """Fills each term's sentences, the headline's and the lead's, and gives every sentence to the dummy."""
    start = seen = 0
    for sentence in range(min(len(document.sentence_ends), MAX_SENTENCES)):
        end, bit = np.int64(document.sentence_ends[sentence]), 1 << sentence
        if end > start:
            for i in range(start, end):
                by_term[joint[document.tokens[i]]] |= bit
            fixed[HEADLINE] |= bit if seen == 0 else 0
            fixed[LEAD] |= bit if seen < _LEAD_SENTENCES else 0
            fixed[DUMMY] |= bit
            seen += 1
        start = int(end)


@compiled
def _to_nearest(document: Side, joint: Array, keywords: Array, members: Array, idf: Array, sentences: Array) -> None:
    """Gives each sentence to the community that is nearest by TF-IDF cosine."""
    weights = np.zeros((len(members), len(idf)), np.float32)
    for concept in range(len(members)):
        own = keywords[members[concept]]
        length = np.sqrt((idf[own] ** 2).sum())
        for keyword in own:
            weights[concept, keyword] = idf[keyword] ** 2 / length
    start = 0
    for sentence in range(min(len(document.sentence_ends), MAX_SENTENCES)):
        best, nearest = 0.0, -1
        for concept in range(len(members)):
            product = 0.0
            for i in range(start, document.sentence_ends[sentence]):
                product += weights[concept, joint[document.tokens[i]]]
            if product > best:
                best, nearest = product, concept
        if nearest >= 0:
            sentences[nearest] |= 1 << sentence
        start = int(document.sentence_ends[sentence])


@compiled
def assign_sentences(a: Side, b: Side, aligned: Aligned, communities: bool, sentences: Array) -> tuple[Array, Array]:
    """Fills `sentences` (side, vertex). Returns the keywords, and which of them make up each concept."""
    keywords = _keywords(a, b, aligned)
    by_term = np.zeros((2, len(aligned.idf)), np.int64)
    _sentences_by_term(a, aligned.of_a, by_term[0], sentences[0])
    _sentences_by_term(b, aligned.of_b, by_term[1], sentences[1])
    if communities:
        together = np.zeros((len(keywords), len(keywords)), np.int64)
        for which in range(2):
            for i in range(len(keywords)):
                for j in range(len(keywords)):
                    together[i, j] += count_bits(by_term[which, keywords[i]] & by_term[which, keywords[j]])
        members = find_communities(together)
        _to_nearest(a, aligned.of_a, keywords, members, aligned.idf, sentences[0, FIXED_VERTICES:])
        _to_nearest(b, aligned.of_b, keywords, members, aligned.idf, sentences[1, FIXED_VERTICES:])
    else:
        members = np.zeros((len(keywords), len(keywords)), np.bool_)
        for i in range(len(keywords)):
            members[i, i] = True
            for which in range(2):
                sentences[which, FIXED_VERTICES + i] = by_term[which, keywords[i]]
    for which in range(2):
        for concept in range(len(members)):
            sentences[which, DUMMY] &= ~sentences[which, FIXED_VERTICES + concept]
    return keywords, members

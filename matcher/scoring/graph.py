"""The concept interaction graph of a pair: its concepts, the sentences of each, and the features of its vertices."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.optional.communities import find_communities
from matcher.scoring.alignment import Aligned, Packed, Side, align, pack, side
from matcher.scoring.overall import OVERALL, SIMILARITIES, five_similarities, overall_features
from matcher.text import marks as m
from matcher.text.document import CONCEPTS, LEAD_WEIGHT, WEIGHT, Document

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


VERTEX = (
    *SIMILARITIES,
    "both sides present",
    "shorter's sentences",
    "longer's sentences",
    "headline",
    "lead",
    "dummy",
    "weight in the shorter",
    "weight in the longer",
    "lead weight in the shorter",
    "lead weight in the longer",
    "rarity",
    "name",
    "place",
    "in how many headlines",
    "coverage of the smaller set",
)


class Graphs(NamedTuple):
    """Padded to MAX_VERTICES. The first axis is the pair."""

    vertices: Array  # (pairs, vertices, VERTEX)
    edges: Array  # (pairs, vertices, vertices), with nothing on the diagonal
    sizes: Array
    overall: Array  # (pairs, OVERALL)
    sentences: Array  # (pairs, side, vertices) bit masks
    labels: Array  # (pairs, vertices): the hash of each concept's first keyword


def build_graphs(pairs: Sequence[tuple[Document, Document]], communities: bool = False) -> Graphs:
    """The pairs must be `in_order`, and there must be at least one."""
    count = len(pairs)
    graphs = Graphs(
        np.zeros((count, MAX_VERTICES, len(VERTEX)), np.float32),
        np.zeros((count, MAX_VERTICES, MAX_VERTICES), np.float32),
        np.zeros(count, np.int64),
        np.zeros((count, len(OVERALL)), np.float32),
        np.zeros((count, 2, MAX_VERTICES), np.int64),
        np.zeros((count, MAX_VERTICES), np.uint32),
    )
    _fill(pack(pairs), communities, graphs)
    return graphs


@compiled
def _fill(packed: Packed, communities: bool, graphs: Graphs) -> None:
    for pair in range(len(packed.pairs)):
        first, second = packed.pairs[pair, 0], packed.pairs[pair, 1]
        a, b = side(packed, first), side(packed, second)
        aligned = align(a, b)
        overall_features(a, b, aligned, abs(packed.times[first] - packed.times[second]), graphs.overall[pair])
        keywords, members = assign_sentences(a, b, aligned, communities, graphs.sentences[pair])
        size = graphs.sizes[pair] = FIXED_VERTICES + len(members)
        _compare_sentences(a, b, aligned, graphs.sentences[pair], graphs.vertices[pair, :size], graphs.edges[pair])
        for concept in range(len(members)):
            vertex = FIXED_VERTICES + concept
            _describe_concept(aligned, keywords, members[concept], graphs.vertices[pair, vertex])
            graphs.labels[pair, vertex] = _hash_of(a, b, aligned, keywords[np.argmax(members[concept])])


@compiled
def _hash_of(a: Side, b: Side, aligned: Aligned, joint: int) -> int:
    if joint < len(a.terms):
        return a.terms[joint]
    for term in b.concepts:
        if aligned.of_b[term] == joint:
            return b.terms[term]
    return 0


@compiled
def _count_terms(document: Side, joint: Array, sentences: int, counts: Array) -> None:
    counts[:] = 0
    ends, tokens = document.sentence_ends, document.tokens
    start = 0
    for sentence in range(min(len(ends), MAX_SENTENCES)):
        end = int(ends[sentence])
        if sentences >> sentence & 1:
            for i in range(start, end):
                counts[joint[tokens[i]]] += 1
        start = end


@compiled
def _compare_sentences(a: Side, b: Side, aligned: Aligned, sentences: Array, vertices: Array, edges: Array) -> None:
    idf = aligned.idf
    of_a, of_b = np.empty(len(idf), np.float32), np.empty(len(idf), np.float32)
    pooled = np.empty((len(vertices), len(idf)), np.float32)
    lengths = np.empty(len(vertices))
    for vertex in range(len(vertices)):
        features, own = vertices[vertex], pooled[vertex]
        _count_terms(a, aligned.of_a, sentences[0, vertex], of_a)
        _count_terms(b, aligned.of_b, sentences[1, vertex], of_b)
        five_similarities(of_a, of_b, idf, features)
        features[5] = sentences[0, vertex] != 0 and sentences[1, vertex] != 0
        features[6] = np.log1p(count_bits(sentences[0, vertex])) / 2
        features[7] = np.log1p(count_bits(sentences[1, vertex])) / 2
        if vertex < FIXED_VERTICES:
            features[8 + vertex] = 1
        squares = shared = mass_a = mass_b = np.float32(0)
        for i in range(len(idf)):
            x, y = of_a[i] * idf[i], of_b[i] * idf[i]
            own[i] = x + y
            squares += (x + y) * (x + y)
            shared, mass_a, mass_b = shared + (x if x < y else y), mass_a + x, mass_b + y
        features[19] = shared / (min(mass_a, mass_b) + 1)
        lengths[vertex] = np.sqrt(squares)
        for other in range(vertex):
            product = np.float32(0)
            for i in range(len(idf)):
                product += own[i] * pooled[other, i]
            if product:
                edges[vertex, other] = edges[other, vertex] = product / (lengths[vertex] * lengths[other])


@compiled
def _describe_concept(aligned: Aligned, keywords: Array, is_member: Array, features: Array) -> None:
    """Means over the concept's keywords; weights are scaled to the range of the other features."""
    share = 1 / is_member.sum()
    for i in range(len(keywords)):
        if is_member[i]:
            keyword = keywords[i]
            marks = aligned.marks[0, keyword] | aligned.marks[1, keyword]
            for which in range(2):
                features[11 + which] += 3 * share * aligned.stats[which, WEIGHT, keyword]
                features[13 + which] += 3 * share * aligned.stats[which, LEAD_WEIGHT, keyword]
                features[18] += share / 2 * (aligned.marks[which, keyword] & m.IN_HEADLINE != 0)
            features[15] += share * aligned.idf[keyword] / 9
            features[16] += share * (marks & m.NAME != 0)
            features[17] += share * (marks & m.PLACE != 0)

"""Builds the concept interaction graphs of a batch of pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.scoring.alignment import Aligned, align
from matcher.scoring.concepts import FIXED_VERTICES, MAX_SENTENCES, MAX_VERTICES, assign_sentences, count_bits
from matcher.scoring.overall import OVERALL, overall_features
from matcher.scoring.packing import Packed, Side, pack, side
from matcher.scoring.similarity import SIMILARITIES, five_similarities
from matcher.text import marks as m
from matcher.tfidf.document import LEAD_WEIGHT, WEIGHT, Document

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

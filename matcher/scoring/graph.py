"""The concept interaction graph of a pair: its concepts, the sentences of each, and the features of its vertices."""

from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.feature_layout import columns
from matcher.scoring.alignment import Aligned, Packed, Pairs, Side, align, pack, side
from matcher.scoring.overall import OVERALL, Similarities, five_similarities, overall_features
from matcher.text import marks as m
from matcher.text.document import CONCEPTS, LEAD_WEIGHT, WEIGHT

HEADLINE, LEAD, DUMMY = range(3)
FIXED_VERTICES = 3
MAX_VERTICES = FIXED_VERTICES + 2 * CONCEPTS
MAX_SENTENCES = 63
_LEAD_SENTENCES = 3
VERTEX = columns(
    *Similarities._fields,
    "both_sides_present",
    "shorter_sentences",
    "longer_sentences",
    "headline",
    "lead",
    "dummy",
    "weight_in_the_shorter",
    "weight_in_the_longer",
    "lead_weight_in_the_shorter",
    "lead_weight_in_the_longer",
    "rarity",
    "name",
    "place",
    "in_how_many_headlines",
    "coverage_of_the_smaller_set",
)


class Graphs(NamedTuple):
    """Padded to MAX_VERTICES. The first axis is the pair."""

    vertices: Array  # (pairs, vertices, VERTEX)
    edges: Array  # (pairs, vertices, vertices), with nothing on the diagonal
    sizes: Array
    overall: Array  # (pairs, OVERALL)
    sentences: Array  # (pairs, side, vertices) bit masks
    labels: Array  # (pairs, vertices): the hash of each concept's first keyword

    @classmethod
    def zeros(cls, pairs: int) -> "Graphs":
        return cls(
            np.zeros((pairs, MAX_VERTICES, len(VERTEX)), np.float32),
            np.zeros((pairs, MAX_VERTICES, MAX_VERTICES), np.float32),
            np.zeros(pairs, np.int64),
            np.zeros((pairs, len(OVERALL)), np.float32),
            np.zeros((pairs, 2, MAX_VERTICES), np.int64),
            np.zeros((pairs, MAX_VERTICES), np.uint32),
        )


def build_graphs(pairs: Pairs) -> Graphs:
    """Each keyword is a concept. The pairs must be `in_order`, and there must be at least one."""
    graphs = Graphs.zeros(len(pairs))
    _fill(pack(pairs), graphs)
    return graphs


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
def find_keywords(a: Side, b: Side, aligned: Aligned, sentences: Array) -> tuple[Array, Array]:
    """The pair's keywords, and masks (side, joint term) of each term's sentences.

    It also fills the fixed vertices in `sentences` (side, vertex).
    """
    by_term = np.zeros((2, len(aligned.idf)), np.int64)
    _sentences_by_term(a, aligned.of_a, by_term[0], sentences[0])
    _sentences_by_term(b, aligned.of_b, by_term[1], sentences[1])
    return _keywords(a, b, aligned), by_term


@compiled
def _fill(packed: Packed, graphs: Graphs) -> None:
    for pair in range(len(packed.pairs)):
        a, b = side(packed, packed.pairs[pair, 0]), side(packed, packed.pairs[pair, 1])
        aligned, sentences = align(a, b), graphs.sentences[pair]
        keywords, by_term = find_keywords(a, b, aligned, sentences)
        members = np.zeros((len(keywords), len(keywords)), np.bool_)
        for i in range(len(keywords)):
            members[i, i] = True
            for which in range(2):
                sentences[which, FIXED_VERTICES + i] = by_term[which, keywords[i]]
        finish_graph(a, b, aligned, keywords, members, packed, graphs, pair)


@compiled
def finish_graph(
    a: Side, b: Side, aligned: Aligned, keywords: Array, members: Array, packed: Packed, graphs: Graphs, pair: int
) -> None:
    """Fills in all the rest once each concept has its sentences. `members` (concept, keyword) says what it holds."""
    sentences, vertices = graphs.sentences[pair], graphs.vertices[pair]
    for concept in range(len(members)):
        vertex = FIXED_VERTICES + concept
        for which in range(2):
            sentences[which, DUMMY] &= ~sentences[which, vertex]
        _describe_concept(aligned, keywords, members[concept], vertices[vertex])
        graphs.labels[pair, vertex] = _hash_of(a, b, aligned, keywords[np.argmax(members[concept])])
    vertices[HEADLINE, VERTEX.headline] = vertices[LEAD, VERTEX.lead] = vertices[DUMMY, VERTEX.dummy] = 1
    size = graphs.sizes[pair] = FIXED_VERTICES + len(members)
    _compare_sentences(a, b, aligned, sentences, vertices[:size], graphs.edges[pair])
    overall_features(a, b, aligned, packed.times[pair], packed.outlets[pair], graphs.overall[pair])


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
        found = five_similarities(of_a, of_b, idf)
        features[VERTEX.tfidf_cosine] = found.tfidf_cosine
        features[VERTEX.tf_cosine] = found.tf_cosine
        features[VERTEX.bm25_cosine] = found.bm25_cosine
        features[VERTEX.jaccard] = found.jaccard
        features[VERTEX.ochiai] = found.ochiai
        features[VERTEX.both_sides_present] = sentences[0, vertex] != 0 and sentences[1, vertex] != 0
        features[VERTEX.shorter_sentences] = np.log1p(count_bits(sentences[0, vertex])) / 2
        features[VERTEX.longer_sentences] = np.log1p(count_bits(sentences[1, vertex])) / 2
        squares = shared = mass_a = mass_b = np.float32(0)
        for i in range(len(idf)):
            x, y = of_a[i] * idf[i], of_b[i] * idf[i]
            own[i] = x + y
            squares += (x + y) * (x + y)
            shared, mass_a, mass_b = shared + (x if x < y else y), mass_a + x, mass_b + y
        features[VERTEX.coverage_of_the_smaller_set] = shared / (min(mass_a, mass_b) + 1)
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
            features[VERTEX.weight_in_the_shorter] += 3 * share * aligned.stats[0, WEIGHT, keyword]
            features[VERTEX.weight_in_the_longer] += 3 * share * aligned.stats[1, WEIGHT, keyword]
            features[VERTEX.lead_weight_in_the_shorter] += 3 * share * aligned.stats[0, LEAD_WEIGHT, keyword]
            features[VERTEX.lead_weight_in_the_longer] += 3 * share * aligned.stats[1, LEAD_WEIGHT, keyword]
            for which in range(2):
                in_headline = aligned.marks[which, keyword] & m.IN_HEADLINE != 0
                features[VERTEX.in_how_many_headlines] += share / 2 * in_headline
            features[VERTEX.rarity] += share * aligned.idf[keyword] / 9
            features[VERTEX.name] += share * (marks & m.NAME != 0)
            features[VERTEX.place] += share * (marks & m.PLACE != 0)

"""Concept graphs whose vertices are small, overlapping communities of keywords, found by edge betweenness."""

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.scoring.alignment import Packed, Pairs, Side, align, pack, side
from matcher.scoring.graph import FIXED_VERTICES, MAX_SENTENCES, Graphs, count_bits, find_keywords, finish_graph

MAX_SIZE = 6


def build_graphs(pairs: Pairs) -> Graphs:
    """The pairs must be `in_order`, and there must be at least one."""
    graphs = Graphs.zeros(len(pairs))
    _fill(pack(pairs), graphs)
    return graphs


@compiled
def _fill(packed: Packed, graphs: Graphs) -> None:
    for pair in range(len(packed.pairs)):
        a, b = side(packed, packed.pairs[pair, 0]), side(packed, packed.pairs[pair, 1])
        aligned, sentences = align(a, b), graphs.sentences[pair]
        keywords, by_term = find_keywords(a, b, aligned, sentences)
        together = np.zeros((len(keywords), len(keywords)), np.int64)
        for which in range(2):
            for i in range(len(keywords)):
                for j in range(len(keywords)):
                    together[i, j] += count_bits(by_term[which, keywords[i]] & by_term[which, keywords[j]])
        members = find_communities(together)
        _to_nearest(a, aligned.of_a, keywords, members, aligned.idf, sentences[0, FIXED_VERTICES:])
        _to_nearest(b, aligned.of_b, keywords, members, aligned.idf, sentences[1, FIXED_VERTICES:])
        finish_graph(a, b, aligned, keywords, members, packed, graphs, pair)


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
def edge_betweenness(adjacent: Array) -> Array:
    """Brandes's algorithm: for each edge, how many shortest paths between pairs of vertices use it."""
    size = len(adjacent)
    betweenness = np.zeros((size, size))
    order, distance = np.empty(size, np.int64), np.empty(size, np.int64)
    paths, credit = np.empty(size), np.empty(size)
    for source in range(size):
        distance[:], paths[:], credit[:] = -1, 0, 0
        order[0], distance[source], paths[source] = source, 0, 1
        done, seen = 0, 1
        while done < seen:
            vertex = order[done]
            done += 1
            for other in range(size):
                if adjacent[vertex, other]:
                    if distance[other] < 0:
                        distance[other], order[seen] = distance[vertex] + 1, other
                        seen += 1
                    if distance[other] == distance[vertex] + 1:
                        paths[other] += paths[vertex]
        for at in range(seen - 1, 0, -1):
            vertex = order[at]
            for other in range(size):
                if adjacent[vertex, other] and distance[other] == distance[vertex] - 1:
                    share = paths[other] / paths[vertex] * (1 + credit[vertex])
                    credit[other] += share
                    betweenness[vertex, other] += share / 2
                    betweenness[other, vertex] += share / 2
    return betweenness


@compiled
def _components(adjacent: Array) -> Array:
    """Each vertex's component, named by its lowest vertex."""
    label = np.arange(len(adjacent))
    changed = True
    while changed:
        changed = False
        for i in range(len(adjacent)):
            for j in range(len(adjacent)):
                if adjacent[i, j] and label[j] < label[i]:
                    label[i], changed = label[j], True
    return label


@compiled
def find_communities(together: Array) -> Array:
    """From counts of shared sentences (a keyword's own on the diagonal) to a row of members per community."""
    size = len(together)
    adjacent = together > 0
    for i in range(size):
        adjacent[i, i] = False
    while True:
        label = _components(adjacent)
        sizes = np.zeros(size, np.int64)
        for i in range(size):
            sizes[label[i]] += 1
        if size == 0 or sizes.max() <= MAX_SIZE:
            break
        betweenness = edge_betweenness(adjacent)
        best, cut_i, cut_j = -1.0, 0, 0
        for i in range(size):
            for j in range(i):
                # Of equally central edges, the one with the fewest sentences behind it goes first.
                merit = betweenness[i, j] - 1e-6 * together[i, j]
                if adjacent[i, j] and sizes[label[i]] > MAX_SIZE and merit > best:
                    best, cut_i, cut_j = merit, i, j
        adjacent[cut_i, cut_j] = adjacent[cut_j, cut_i] = False

    members = np.zeros((size, size), np.bool_)
    for i in range(size):
        members[label[i], i] = True
    # A keyword also belongs where most of its sentences are; one left alone takes its closest partner along.
    for i in range(size):
        partner = -1
        for j in range(size):
            if label[j] != label[i] and together[i, j] > (together[i, partner] if partner >= 0 else 0):
                partner = j
        if partner < 0:
            continue
        if members[label[i]].sum() == 1:
            members[label[i], partner] = True
        elif 2 * together[i, partner] > together[i, i] and members[label[partner]].sum() < MAX_SIZE:
            members[label[partner], i] = True
    return members[sizes > 0]

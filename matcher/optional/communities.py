"""Splits a keyword graph into small, overlapping communities by edge betweenness."""

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled

MAX_SIZE = 6


@compiled
def edge_betweenness(linked: Array) -> Array:
    """Brandes's algorithm: for each edge, how many shortest paths between pairs of vertices use it."""
    size = len(linked)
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
                if linked[vertex, other]:
                    if distance[other] < 0:
                        distance[other], order[seen] = distance[vertex] + 1, other
                        seen += 1
                    if distance[other] == distance[vertex] + 1:
                        paths[other] += paths[vertex]
        for at in range(seen - 1, 0, -1):
            vertex = order[at]
            for other in range(size):
                if linked[vertex, other] and distance[other] == distance[vertex] - 1:
                    share = paths[other] / paths[vertex] * (1 + credit[vertex])
                    credit[other] += share
                    betweenness[vertex, other] += share / 2
                    betweenness[other, vertex] += share / 2
    return betweenness


@compiled
def _components(linked: Array) -> Array:
    """Each vertex's component, named by its lowest vertex."""
    label = np.arange(len(linked))
    changed = True
    while changed:
        changed = False
        for i in range(len(linked)):
            for j in range(len(linked)):
                if linked[i, j] and label[j] < label[i]:
                    label[i], changed = label[j], True
    return label


@compiled
def find_communities(together: Array) -> Array:
    """From counts of shared sentences (a keyword's own on the diagonal) to a row of members per community."""
    size = len(together)
    linked = together > 0
    for i in range(size):
        linked[i, i] = False
    while True:
        label = _components(linked)
        sizes = np.zeros(size, np.int64)
        for i in range(size):
            sizes[label[i]] += 1
        if size == 0 or sizes.max() <= MAX_SIZE:
            break
        betweenness = edge_betweenness(linked)
        best, cut_i, cut_j = -1.0, 0, 0
        for i in range(size):
            for j in range(i):
                # Of equally central edges, the one with the fewest sentences behind it goes first.
                merit = betweenness[i, j] - 1e-6 * together[i, j]
                if linked[i, j] and sizes[label[i]] > MAX_SIZE and merit > best:
                    best, cut_i, cut_j = merit, i, j
        linked[cut_i, cut_j] = linked[cut_j, cut_i] = False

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

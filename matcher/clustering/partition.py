"""Cuts a graph into parts of bounded size, at its weakest edges."""

import numpy as np

from matcher.arrays import Array

_EDGES_AT_ONCE = 100_000


def partition(sizes: Array, edges: Array, limit: int) -> list[Array]:
    """Each part's nodes. `edges` are pairs of nodes, the strongest first. A node above the limit is a part alone.

    This is Kruskal's algorithm, without the joins that would pass the limit. The components then fill parts in order.
    """
    parent, size = list(range(len(sizes))), sizes.tolist()

    def root(node: int) -> int:
        while parent[node] != node:
            parent[node] = parent[parent[node]]
            node = parent[node]
        return node

    for start in range(0, len(edges), _EDGES_AT_ONCE):
        for a, b in edges[start : start + _EDGES_AT_ONCE].tolist():
            kept, gone = sorted((root(a), root(b)))
            if kept != gone and size[kept] + size[gone] <= limit:
                parent[gone] = kept
                size[kept] += size[gone]
    part_of, part, filled = np.empty(len(sizes), np.int64), 0, 0
    for node in range(len(sizes)):
        if (first := root(node)) == node:
            if node and filled + size[node] > limit:
                part, filled = part + 1, 0
            filled += size[node]
        part_of[node] = part if first == node else part_of[first]
    order = np.argsort(part_of, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(part_of[order])) + 1)

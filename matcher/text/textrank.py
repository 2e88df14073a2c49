"""TextRank (Mihalcea and Tarau, 2004)."""

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled

DAMPING = 0.85
WINDOW = 4  # a word is linked to the three that follow it
_TOLERANCE = 1e-3
_MAX_ROUNDS = 100


@compiled
def rank(left: Array, right: Array, weights: Array, vertices: int) -> Array:
    """Scores of an undirected graph given as edge lists; repeated edges add up."""
    degree = np.zeros(vertices)
    for edge in range(len(left)):
        degree[left[edge]] += weights[edge]
        degree[right[edge]] += weights[edge]
    scores = np.ones(vertices)
    for _ in range(_MAX_ROUNDS):
        share = DAMPING * scores / np.maximum(degree, 1e-12)
        updated = np.full(vertices, 1 - DAMPING)
        for edge in range(len(left)):
            updated[left[edge]] += weights[edge] * share[right[edge]]
            updated[right[edge]] += weights[edge] * share[left[edge]]
        change = 0.0
        for vertex in range(vertices):
            change = max(change, abs(updated[vertex] - scores[vertex]))
        scores = updated
        if change < _TOLERANCE:
            break
    return scores


@compiled
def rank_words(tokens: Array, sentence_ends: Array, eligible: Array) -> Array:
    """A score per term, linking eligible terms that stand close together in one sentence."""
    left = np.empty(len(tokens) * WINDOW, np.int32)
    right = np.empty_like(left)
    edges = start = 0
    for sentence in range(len(sentence_ends)):
        end = int(sentence_ends[sentence])
        for i in range(start, end):
            if eligible[tokens[i]]:
                for j in range(i + 1, min(i + WINDOW, end)):
                    if eligible[tokens[j]] and tokens[i] != tokens[j]:
                        left[edges], right[edges] = tokens[i], tokens[j]
                        edges += 1
        start = end
    return rank(left[:edges], right[:edges], np.ones(edges), len(eligible)) * eligible

"""Which pairs the encoder is asked about, and what its answer does to their scores."""

import numpy as np

from matcher.arrays import Array

SHORT_TOKENS = 60  # content words: a headline and about one paragraph
UNSURE = 3.0  # log-odds either side of even
MOST_SHIFT = 3.0  # the encoder sees no dates and no body, so it may tip a decision and not overturn a clear one


def doubts(lengths: Array, graph: Array) -> Array:
    """Per row of two lengths and two log-odds: how far from even the less sure is; infinite for a long text."""
    return np.where(lengths.max(1) <= SHORT_TOKENS, np.abs(graph).min(1), np.inf)


def most_doubted(distances: Array, budget: int) -> Array:
    rows = np.argsort(distances, kind="stable")[:budget]
    return rows[distances[rows] < UNSURE]


def blended(graph: Array, encoder: Array, blend: Array) -> Array:
    """Rows of two log-odds, from both networks'. `blend` has per level a weight for each, and a constant."""
    shift = graph * blend[:, 0] + encoder * blend[:, 1] + blend[:, 2]
    odds = graph + np.clip(shift, -MOST_SHIFT, MOST_SHIFT) * (np.abs(graph) < UNSURE)
    odds[:, 1] = odds.max(1)  # same event implies same story
    return odds

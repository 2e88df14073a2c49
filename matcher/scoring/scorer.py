"""Scores pairs in batches. On a CPU it does without torch, which takes longer to import than a small job takes."""

import os
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from matcher.arrays import Array
from matcher.clustering.features import HOPELESS_EDGE
from matcher.scoring.alignment import Pairs, in_order
from matcher.scoring.graph import Graphs, build_graphs
from matcher.scoring.overall import OVERALL
from matcher.scoring.templates import are_other_events, are_other_stories, are_worded_alike, levels_apart_as_tables
from matcher.scoring.variant import Variant
from matcher.text.document import WEIGHT, Document
from matcher.text.notices import without_shared_notices
from matcher.text.profile import is_digest

_MOST_THREADS = 3  # more would only wait for the part that is Python
_NO_MATCH = -12.0
_NOTHING_SHARED = 0.04  # a cosine too low for retrieval to find the pair


def graph_builder(communities: bool) -> Callable[[Pairs], Graphs]:
    if not communities:
        return build_graphs
    import matcher.optional.communities

    return matcher.optional.communities.build_graphs


class Scorer:
    chunk = 256  # a CPU is fastest on what fits its cache

    def __init__(self, variant: Variant) -> None:
        self.variant = variant

    def __call__(self, pairs: Pairs) -> Array:
        """A row per pair: cosine, log-odds of same event, log-odds of same story."""
        scores = np.empty((len(pairs), 3), np.float32)
        rests, done = [without_shared_notices(a, b) for a, b in pairs], 0
        ordered = [in_order(a, b) for a, b in rests]
        for overall, odds in self._in_chunks(ordered):
            for row in np.flatnonzero((odds[:, 0] > HOPELESS_EDGE) & are_worded_alike(overall)).tolist():
                if are_other_events(*ordered[done + row], overall[row]):
                    odds[row, 0] = _NO_MATCH
                    if are_other_stories(*pairs[done + row], overall[row]):
                        odds[row, 1] = _NO_MATCH
            scores[done : done + len(odds)] = np.column_stack([overall[:, OVERALL.cosine], odds])
            done += len(odds)
        for row, ((a, b), (rest, _)) in enumerate(zip(pairs, rests, strict=True)):
            if is_digest(a.profile) or is_digest(b.profile):
                scores[row, 1:] = _NO_MATCH
            elif rest is not a and 2 * scores[row, 0] < tfidf_cosine(a, b):
                # Centroids still hold the notice, and would outweigh an edge that is merely weak.
                odds = scores[row, 1:]
                odds[(odds < 0) | (scores[row, 0] < _NOTHING_SHARED)] = _NO_MATCH
            if a.is_table and b.is_table:
                scores[row, 1 : 1 + levels_apart_as_tables(a, b)] = _NO_MATCH
        return scores

    def log_odds(self, graphs: Graphs, pairs: Pairs) -> Array | None:
        """None asks for the same pairs again, after `chunk` was made smaller."""
        raise NotImplementedError

    def _in_chunks(self, pairs: Pairs) -> Iterator[tuple[Array, Array]]:
        """The whole-article features and the log-odds of one run of pairs after another."""
        while pairs:
            chunk = pairs[: self.chunk]
            graphs = graph_builder(self.variant.communities)(chunk)
            if (odds := self.log_odds(graphs, chunk)) is not None:
                yield graphs.overall, odds
                pairs = pairs[len(chunk) :]


class NumpyScorer(Scorer):
    """`PairNetwork`'s forward pass, for the variants without the Siam view. A test holds the two together."""

    def __init__(self, variant: Variant, weights: Mapping[str, Array]) -> None:
        super().__init__(variant)
        self._weights = {name: np.ascontiguousarray(array.T) for name, array in weights.items()}

    def log_odds(self, graphs: Graphs, pairs: Pairs) -> Array:
        weights, parts = self._weights, self._pooled(graphs) if self.variant.sim else []
        if self.variant.overall:
            parts.append(((graphs.overall - weights["centre"]) / weights["spread"])[:, None])
        # Stacks of small products: BLAS starts no threads for them, and no pair's result depends on its batch.
        hidden = _relu(np.concatenate(parts, 2) @ weights["head.0.weight"] + weights["head.0.bias"])
        story, given = (hidden @ weights["output.weight"] + weights["output.bias"])[:, 0].T
        return np.column_stack([-np.logaddexp(np.logaddexp(-story, -given), -story - given), story])

    def _in_chunks(self, pairs: Pairs) -> Iterator[tuple[Array, Array]]:
        """Several at once, since building graphs and multiplying matrices leave the interpreter to other threads."""

        def scored(start: int) -> tuple[Array, Array]:
            graphs = graph_builder(self.variant.communities)(chunk := pairs[start : start + self.chunk])
            return graphs.overall, self.log_odds(graphs, chunk)

        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
            yield from threads.map(scored, range(0, len(pairs), self.chunk))

    def _pooled(self, graphs: Graphs) -> list[Array]:
        weights, width = self._weights, graphs.vertices.shape[1]
        present = (np.arange(width) < graphs.sizes[:, None]).astype(np.float32)
        mean = (present / present.sum(1, keepdims=True))[:, None]
        states = _relu(graphs.vertices @ weights["sim.vertex.weight"] + weights["sim.vertex.bias"]) * present[..., None]
        pooled = [mean @ states, states.max(1, keepdims=True)]
        looped = graphs.edges + np.eye(width, dtype=np.float32)
        scale = looped.sum(2) ** -0.5
        looped *= scale[:, :, None] * scale[:, None]
        for layer in (f"sim.convolutions.{number}" for number in range(self.variant.layers)):
            states = _relu(looped @ (states @ weights[f"{layer}.lin.weight"]) + weights[f"{layer}.bias"])
        return [*pooled, mean @ states] if self.variant.layers else pooled


def tfidf_cosine(a: Document, b: Document) -> float:
    _, in_a, in_b = np.intersect1d(a.terms, b.terms, assume_unique=True, return_indices=True)
    return float(a.stats[in_a, WEIGHT] @ b.stats[in_b, WEIGHT])


def _relu(values: Array) -> Array:
    return np.maximum(values, 0, out=values)

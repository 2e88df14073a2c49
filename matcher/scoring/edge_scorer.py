"""The scorer that the pipeline calls. It knows the articles by key, so that a subclass can read their texts."""

from collections.abc import Callable, Mapping

import numpy as np

from matcher.arrays import Array
from matcher.article import Article
from matcher.clusterer import KeyPairs, scored_edges
from matcher.clustering.cluster import Edge
from matcher.scoring.scorer import Pairs, Scorer
from matcher.text.document_cache import DocumentCache

Texts = Callable[[set[int]], Mapping[int, Article]]  # looks articles up by key


class EdgeScorer(Scorer):
    """Wraps another scorer, and lets its scores stand."""

    def __init__(self, inner: Scorer) -> None:
        super().__init__(inner.variant)
        self._inner = inner

    def __call__(self, pairs: Pairs) -> Array:
        """Documents hold no text, so these are always the wrapped scorer's own scores."""
        return self._inner(pairs)

    def edges(self, language: str, texts: Texts, pairs: KeyPairs, documents: DocumentCache) -> list[Edge]:
        """The edges of one batch."""
        return scored_edges(self, pairs, documents)

    def revise(
        self,
        language: str,
        texts: Texts,
        keys: Array,
        lengths: Array,
        scores: Array,
        batches: int = 1,
        report: Callable[[str], None] = lambda _: None,
    ) -> tuple[Array, Array]:
        """Goes over the edges of so many batches at once, some of which were scored in earlier runs.

        Each array has a row per edge: two `keys`, two `lengths` in tokens, and in `scores` the five of an `Edge`,
        which may be changed in place. Returns the three scores to cluster by, and the rows that were changed.
        """
        return scores[:, :3], np.empty(0, np.int64)

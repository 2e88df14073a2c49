"""Sends the short pairs that another scorer is least sure of to the headline model."""

from collections.abc import Callable

import numpy as np

from matcher.arrays import Array
from matcher.clusterer import KeyPairs
from matcher.clustering.cluster import Edge
from matcher.optional.dc_match.network import HeadlineModel
from matcher.optional.dc_match.texts import doubts, most_doubted, opening
from matcher.scoring.edge_scorer import EdgeScorer, Texts
from matcher.scoring.scorer import Scorer
from matcher.text.document_cache import DocumentCache

_ASKED_AT_ONCE = 256
# Columns of an edge's scores: the log-odds that count, and the wrapped scorer's where the headline model was asked.
_ODDS, _ODDS_BEFORE = slice(1, 3), slice(3, 5)


class HeadlineScorer(EdgeScorer):
    def __init__(self, inner: Scorer, model: HeadlineModel, budget: int) -> None:
        """`budget` is the most pairs to ask about for each batch."""
        super().__init__(inner)
        self._model, self._budget = model, budget

    def edges(self, language: str, texts: Texts, pairs: KeyPairs, documents: DocumentCache) -> list[Edge]:
        edges = super().edges(language, texts, pairs, documents)
        if edges:
            scores = np.array([edge[1:] for edge in edges], np.float32)
            lengths = np.array([[len(documents[key].tokens) for key in pair] for pair in pairs])
            _, changed = self.revise(language, texts, np.array(pairs), lengths, scores)
            for row in changed.tolist():
                edges[row] = Edge(edges[row].other, *scores[row].tolist())
        return edges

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
        """The pairs are chosen by the wrapped scorer's scores alone, so that a second run chooses the same ones."""
        if not self._model.knows(language):
            return super().revise(language, texts, keys, lengths, scores)
        answered, used = ~np.isnan(scores[:, _ODDS_BEFORE.start]), scores[:, :3].copy()
        used[answered, _ODDS] = scores[answered, _ODDS_BEFORE]
        chosen = most_doubted(doubts(lengths, used[:, _ODDS]), self._budget * batches)
        unanswered = chosen[~answered[chosen]]
        for start in range(0, len(unanswered), _ASKED_AT_ONCE):
            report(f"asked the headline model about {start:,} of {len(unanswered):,} pairs")
            rows = unanswered[start : start + _ASKED_AT_ONCE]
            articles = texts(set(keys[rows].ravel().tolist()))
            openings = {key: opening(each.title, each.text) for key, each in articles.items()}
            pairs = [(openings[a], openings[b]) for a, b in keys[rows].tolist()]
            scores[rows, _ODDS_BEFORE] = used[rows, _ODDS]
            scores[rows, _ODDS] = self._model.reconsider(pairs, used[rows, _ODDS], language)
        used[chosen, _ODDS] = scores[chosen, _ODDS]
        return used, unanswered

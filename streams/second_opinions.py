"""Sends the short pairs that the graph network is least sure of to the headline model."""

from collections.abc import Mapping, Sequence

import numpy as np

from matcher.arrays import Array
from matcher.article import Article
from matcher.clusterer import KeyPairs, Score, scored_edges
from matcher.clustering.cluster import Edge
from matcher.optional.dc_match.texts import doubts, most_doubted, opening
from matcher.text.document_cache import DocumentCache
from storage import window
from storage.database import Connection
from streams.models import Models


def second_opinions(
    models: Models,
    connection: Connection,
    language: str,
    keys: Sequence[Sequence[int]],
    graph: Array,
    arriving: Mapping[int, Article],
) -> Array:
    """New log-odds for pairs of keys, from the graph network's. What is not `arriving` is stored."""
    assert models.headlines is not None
    stored = sorted({key for pair in keys for key in pair} - arriving.keys())
    texts = {
        key: opening(each.title, each.text)
        for key, each in (*window.texts(connection, language, stored), *arriving.items())
    }
    return models.headlines.reconsider([(texts[a], texts[b]) for a, b in keys], graph, language)


def score_edges(
    models: Models,
    connection: Connection,
    arriving: Mapping[int, Article],
    score: Score,
    pairs: KeyPairs,
    documents: DocumentCache,
) -> list[Edge]:
    """The graph network's scores, with any second opinions. The arriving articles are of one language."""
    edges, language = scored_edges(score, pairs, documents), next(iter(arriving.values())).language
    if not edges or not models.asks_headlines(language):
        return edges
    graph = np.array([(edge.event, edge.story) for edge in edges], np.float32)
    lengths = np.array([[len(documents[key].tokens) for key in pair] for pair in pairs])
    rows = most_doubted(doubts(lengths, graph), models.settings.headline_budget)
    answers = second_opinions(models, connection, language, [pairs[row] for row in rows], graph[rows], arriving)
    for row, (event, story) in zip(rows, answers.tolist(), strict=True):
        other, cosine, *before = edges[row][:4]
        edges[row] = Edge._make([other, cosine, event, story, *before])
    return edges

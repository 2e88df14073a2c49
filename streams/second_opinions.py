"""Sends the short pairs that the graph network is least sure of to the headline model."""

from collections.abc import Mapping, Sequence

import numpy as np

from matcher.arrays import Array
from matcher.article import Article
from matcher.clustering.cluster import Link
from matcher.scoring.headline_texts import opening
from matcher.scoring.second_opinion import doubts, most_doubted
from matcher.tfidf.cache import DocumentCache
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


def reconsider(
    models: Models,
    connection: Connection,
    documents: DocumentCache,
    arriving: Mapping[int, Article],
    links: list[list[Link]],
) -> list[list[Link]]:
    """`links` has a list for each arriving article. They are of one language."""
    flat = [(key, link) for key, own in zip(arriving, links, strict=True) for link in own]
    language = next(iter(arriving.values())).language
    if not flat or not models.asks_headlines(language):
        return links
    graph = np.array([(link.event, link.story) for _, link in flat], np.float32)
    lengths = np.array([(len(documents[key].tokens), len(documents[link.other].tokens)) for key, link in flat])
    rows = most_doubted(doubts(lengths, graph), models.settings.headline_budget)
    keys = [(flat[row][0], flat[row][1].other) for row in rows]
    answers = dict(
        zip(keys, second_opinions(models, connection, language, keys, graph[rows], arriving).tolist(), strict=True)
    )
    return [
        [
            Link._make([*link[:2], *answers[key, link.other], link.event, link.story])
            if (key, link.other) in answers
            else link
            for link in own
        ]
        for key, own in zip(arriving, links, strict=True)
    ]

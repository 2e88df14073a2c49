"""The articles and the edges that are clustered."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.clustering.centroids import centroid_of
from matcher.clustering.cluster import Centroid
from matcher.text.document import Document
from matcher.text.profile import is_digest

ScorePairs = Callable[[Array], Array]  # from pairs of positions to the scores of edges


def searchable_centroid(document: Document) -> Centroid:
    """A digest's has no terms, so it finds nothing and nothing finds it."""
    terms, values, embedding = centroid = centroid_of(document)
    return Centroid(terms[:0], values[:0], np.zeros_like(embedding)) if is_digest(document.profile) else centroid


class Members(NamedTuple):
    """Originals in order of time, the undated last. The rest of this package knows them by position."""

    centroids: list[Centroid]
    times: Array  # NaN where unknown
    lengths: Array

    @classmethod
    def of(cls, documents: Iterable[Document]) -> "Members":
        centroids, times, lengths = [], [], []
        for document in documents:
            centroids.append(searchable_centroid(document))
            times.append(np.nan if document.time is None else document.time)
            lengths.append(len(document.tokens))
        return cls(centroids, np.array(times, np.float64), np.array(lengths, np.float64))


class Edges(NamedTuple):
    pairs: Array  # (edges, 2) positions, each pair once
    scores: Array  # (edges, 3): cosine, log-odds of same event, log-odds of same story


def pair_codes(pairs: Array) -> Array:
    """One number for each unordered pair."""
    return pairs.min(1).astype(np.int64) << 32 | pairs.max(1)


def distinct_pairs(pairs: Array) -> Array:
    """Each unordered pair once, sorted."""
    codes = np.unique(pair_codes(pairs))
    return np.stack([codes >> 32, codes & 0xFFFFFFFF], 1)

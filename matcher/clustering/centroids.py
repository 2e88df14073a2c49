"""A cluster's centroid and summary, and how they follow its members."""

from collections.abc import Callable

import numpy as np

from matcher.arrays import Array
from matcher.clustering.cluster import Centroid, Cluster
from matcher.compiled import compiled
from matcher.text import document as d
from matcher.text import marks as m
from matcher.text.document import Document

WEIGHT, LEAD_WEIGHT, SUPPORT, NAME_SUPPORT = range(4)
MAX_TERMS = 384
# A newcomer keeps at least this share, or the cut to MAX_TERMS would freeze a large cluster's vocabulary.
MIN_SHARE = 1 / 200
Documents = Callable[[int], Document]
_UNTITLED_HANDICAP = 0.6
_MARGIN = 1.0001  # within this ratio two articles are equally central, and the earlier keeps the title


def centroid_of(document: d.Document) -> Centroid:
    return Centroid(*_of_document(document.terms, document.stats, document.marks), document.embedding[0])


def blend(a: Centroid, b: Centroid, share_of_b: float) -> Centroid:
    embedding = a.embedding + np.float32(share_of_b) * (b.embedding - a.embedding)
    return Centroid(*_blend(a.terms, a.values, b.terms, b.values, share_of_b), embedding)


def cosine(a: Centroid, b: Centroid) -> float:
    _, in_a, in_b = np.intersect1d(a.terms, b.terms, assume_unique=True, return_indices=True)
    first, second = a.values[:, WEIGHT], b.values[:, WEIGHT]
    return float(first[in_a] @ second[in_b] / max(np.linalg.norm(first) * np.linalg.norm(second), 1e-12))


def closeness(document: d.Document, centroid: Centroid) -> float:
    return _closeness(document.terms, document.stats, centroid.terms, centroid.values)


@compiled
def _heaviest(terms: Array, values: Array) -> tuple[Array, Array]:
    if len(terms) <= MAX_TERMS:
        return terms.copy(), values.copy()
    merit = values[:, WEIGHT] + values[:, LEAD_WEIGHT]
    low, high = 0.0, float(merit.max())
    for _ in range(24):
        middle = (low + high) / 2
        heavier = 0
        for value in merit:
            heavier += value > middle
        low, high = (middle, high) if heavier > MAX_TERMS else (low, middle)
    kept = merit > high
    if not kept.any():
        kept[:MAX_TERMS] = True
    return terms[kept], values[kept]


@compiled
def _of_document(terms: Array, stats: Array, marks: Array) -> tuple[Array, Array]:
    values = np.zeros((len(terms), 4), np.float32)
    for i in range(len(terms)):
        if stats[i, d.COUNT]:
            values[i, WEIGHT], values[i, LEAD_WEIGHT] = stats[i, d.WEIGHT], stats[i, d.LEAD_WEIGHT]
            values[i, SUPPORT], values[i, NAME_SUPPORT] = 1, marks[i] & m.NAME
    return _heaviest(terms, values)


@compiled
def _blend(terms_a: Array, values_a: Array, terms_b: Array, values_b: Array, share: float) -> tuple[Array, Array]:
    terms = np.empty(len(terms_a) + len(terms_b), np.uint32)
    values = np.zeros((len(terms), 4), np.float32)
    i = j = count = 0
    while i < len(terms_a) or j < len(terms_b):
        from_a = j == len(terms_b) or (i < len(terms_a) and terms_a[i] <= terms_b[j])
        from_b = i == len(terms_a) or (j < len(terms_b) and terms_b[j] <= terms_a[i])
        terms[count] = terms_a[i] if from_a else terms_b[j]
        for column in range(4):
            if from_a:
                values[count, column] += (1 - share) * values_a[i, column]
            if from_b:
                values[count, column] += share * values_b[j, column]
        i, j, count = i + from_a, j + from_b, count + 1
    return _heaviest(terms[:count], values[:count])


@compiled
def _closeness(terms: Array, stats: Array, centroid_terms: Array, values: Array) -> float:
    total = 0.0
    i = j = 0
    while i < len(terms) and j < len(centroid_terms):
        term, centroid_term = terms[i], centroid_terms[j]
        if term == centroid_term:
            # The lead counts too, because the most central article is wanted for its title.
            total += (stats[i, d.WEIGHT] + stats[i, d.LEAD_WEIGHT]) * (values[j, WEIGHT] + values[j, LEAD_WEIGHT])
        i += term <= centroid_term
        j += centroid_term <= term
    return total


def centroid(cluster: Cluster, documents: Documents) -> Centroid:
    if cluster.centroid is None:
        cluster.centroid = centroid_of(documents(cluster.central))
    return cluster.centroid


def _centrality(document: Document, mean: Centroid) -> float:
    return closeness(document, mean) * (1 if document.profile.sentence_ends[0] else _UNTITLED_HANDICAP)


def absorb(heir: Cluster, other: Cluster, documents: Documents) -> None:
    """Add another cluster's articles, or one article as a cluster of one. The caller counts events."""
    share = max(other.originals / (heir.originals + other.originals), MIN_SHARE)
    mean = heir.centroid = blend(centroid(heir, documents), centroid(other, documents), share)
    if _centrality(documents(other.central), mean) > _MARGIN * _centrality(documents(heir.central), mean):
        heir.central = other.central
    if other.last_arrival > heir.last_arrival:
        heir.latest, heir.last_arrival = other.latest, other.last_arrival
    heir.originals += other.originals
    heir.articles += other.articles
    heir.cover(other.first_at, other.last_at)


def summarise(members: dict[int, Document]) -> tuple[Centroid, int]:
    """The centroid and the most central key of these documents, given in order of arrival."""
    first, *others = members.values()
    mean = centroid_of(first)
    for count, document in enumerate(others, 2):
        mean = blend(mean, centroid_of(document), 1 / count)
    centrality = {key: _centrality(document, mean) for key, document in members.items()}
    best = max(centrality.values())
    return mean, next(key for key, value in centrality.items() if _MARGIN * value >= best)

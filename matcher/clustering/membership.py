"""How a cluster's summary follows its members."""

from collections.abc import Callable

from matcher.clustering.centroids import MIN_SHARE, blend, centroid_of, closeness
from matcher.clustering.cluster import Centroid, Cluster
from matcher.tfidf.document import Document

Documents = Callable[[int], Document]
_UNTITLED_HANDICAP = 0.6
_TIE = 1.0001  # two articles are equally central; the earlier keeps the title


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
    if _centrality(documents(other.central), mean) > _TIE * _centrality(documents(heir.central), mean):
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
    return mean, next(key for key, value in centrality.items() if _TIE * value >= best)

"""What the judges see when asked whether an article joins a cluster, or two clusters merge."""

from dataclasses import dataclass
from math import log, log1p

from matcher.article import DAY, Level
from matcher.clustering.centroids import COMPARISONS
from matcher.clustering.cluster import Cluster, Link

_NO_RIVAL = -8.0
# Larger clusters are judged as if they had this size. Most labelled events stop at three or four articles
# because their collectors did, and a judge that could count further would learn that such an event is full.
_LARGEST: dict[Level, int] = {"event": 2, "story": 64}
_TIMES = ("dated", "days apart", "days since it began", "days it lasted")
JOIN_EVIDENCE = (
    "best event link",
    "best story link",
    "mean event link",
    "mean story link",
    "worst link",
    "best cosine",
    "links",
    "share linked",
    "size",
    "alone",
    "events",
    *COMPARISONS,
    *_TIMES,
    "rival's link",
    "rival's centroid cosine",
    "rival's size",
    "cosine outside",
    "length",
)
MERGE_EVIDENCE = (
    "weaker verdict",
    "stronger verdict",
    "weaker link",
    "stronger link",
    "smaller size",
    "larger size",
    "smaller events",
    "larger events",
    *COMPARISONS,
    *_TIMES,
)


@dataclass(slots=True)
class Option:
    """A cluster that an article could join."""

    cluster: Cluster
    links: list[Link]
    best_link: float
    comparison: tuple[float, ...] = ()
    verdict: float = 0.0  # log-odds


def _times(a: Cluster, b: Cluster) -> tuple[float, float, float, float]:
    """In whole days, because many sources give no time of day."""
    if a.first_at is None or a.last_at is None or b.first_at is None or b.last_at is None:
        return 0, 0, 0, 0
    apart = max(0, a.first_at - b.last_at, b.first_at - a.last_at)
    since, lasted = abs(a.first_at - b.first_at), b.last_at - b.first_at
    return 1, log1p(round(apart / DAY)), log1p(round(since / DAY)), log1p(round(lasted / DAY))


def _size(level: Level, count: int) -> float:
    return log(min(count, _LARGEST[level]))


def join_evidence(level: Level, article: Cluster, length: int, options: list[Option]) -> list[tuple[float, ...]]:
    """A row of JOIN_EVIDENCE per option. Options come best link first."""
    rows = []
    for option in options:
        cluster, count = option.cluster, len(option.links)
        _, cosines, events, stories, _, _ = zip(*option.links, strict=True)
        rivals = [other for other in options if other is not option]
        outside = [link.cosine for other in rivals for link in other.links]
        rows.append(
            (
                max(events),
                max(stories),
                sum(events) / count,
                sum(stories) / count,
                min(events if level == "event" else stories),
                max(cosines),
                _size(level, count),
                min(count / min(cluster.originals, _LARGEST[level], 10), 1),
                _size(level, cluster.originals),
                cluster.originals == 1,
                _size(level, cluster.events),
                *option.comparison,
                *_times(article, cluster),
                max(rivals[0].best_link, _NO_RIVAL) if rivals else _NO_RIVAL,
                max((other.comparison[0] for other in rivals), default=0),
                _size(level, rivals[0].cluster.originals) if rivals else 0,
                sum(outside) / len(outside) if outside else 0,
                log1p(min(length, 1000)),
            )
        )
    return rows


def merge_evidence(
    level: Level, chosen: Option, rival: Option, smaller: Cluster, larger: Cluster, comparison: tuple[float, ...]
) -> tuple[float, ...]:
    """A row of MERGE_EVIDENCE for two clusters that one article matched."""
    return (
        *sorted((chosen.verdict, rival.verdict)),
        *sorted((chosen.best_link, rival.best_link)),
        _size(level, smaller.originals),
        _size(level, larger.originals),
        _size(level, smaller.events),
        _size(level, larger.events),
        *comparison,
        *_times(smaller, larger),
    )

"""What the classifiers see: of an article and a cluster, of two clusters, and of two groups at night."""

from dataclasses import dataclass
from math import log, log1p

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY, Level
from matcher.clustering import groups as g
from matcher.clustering.centroids import COMPARISONS
from matcher.clustering.cluster import Cluster, Link
from matcher.compiled import compiled

_NO_RIVAL = -8.0
# Larger clusters are scored as if they had this size. Most labelled events stop at three or four articles
# because their collectors did, and a classifier that could count further would learn that such an event is full.
_LARGEST: dict[Level, int] = {"event": 2, "story": 64}
_TIMES = ("dated", "days apart", "days since it began", "days it lasted")
JOIN_FEATURES = (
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
MERGE_FEATURES = (
    "weaker logit",
    "stronger logit",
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
    logit: float = 0.0  # log-odds


def _times(a: Cluster, b: Cluster) -> tuple[float, float, float, float]:
    """In whole days, because many sources give no time of day."""
    if a.first_at is None or a.last_at is None or b.first_at is None or b.last_at is None:
        return 0, 0, 0, 0
    apart = max(0, a.first_at - b.last_at, b.first_at - a.last_at)
    since, lasted = abs(a.first_at - b.first_at), b.last_at - b.first_at
    return 1, log1p(round(apart / DAY)), log1p(round(since / DAY)), log1p(round(lasted / DAY))


def _size(level: Level, count: int) -> float:
    return log(min(count, _LARGEST[level]))


def join_features(level: Level, article: Cluster, length: int, options: list[Option]) -> list[tuple[float, ...]]:
    """A row of JOIN_FEATURES per option. Options come best link first."""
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


def merge_features(
    level: Level, chosen: Option, rival: Option, smaller: Cluster, larger: Cluster, comparison: tuple[float, ...]
) -> tuple[float, ...]:
    """A row of MERGE_FEATURES for two clusters that one article matched."""
    return (
        *sorted((chosen.logit, rival.logit)),
        *sorted((chosen.best_link, rival.best_link)),
        _size(level, smaller.originals),
        _size(level, larger.originals),
        _size(level, smaller.events),
        _size(level, larger.events),
        *comparison,
        *_times(smaller, larger),
    )


# As in streaming: most labelled events stop at three or four articles only because their collectors did.
_LARGEST_GROUP: dict[Level, int] = {"event": 2, "story": 256}
_OF_EACH = (
    "size",
    "events",
    "length",
    "background",
    "days it lasted",
    "inner link",
    "inner cosine",
    "share of its outer links",
    "share of all its links",
    "rival's link",
    "rival's centroid cosine",
)
GROUP_FEATURES = (
    "best event link",
    "best story link",
    "best cosine",
    "mean event link",
    "mean story link",
    "mean cosine",
    "links",
    "share linked",
    *COMPARISONS,
    "dated",
    "days apart",
    "days between starts",
    *(f"{side}: {name}" for side in ("smaller", "larger") for name in _OF_EACH),
)


def group_features(level: Level, groups: g.Groups, asked: Array, rivals: Array) -> Array:
    """A row of GROUP_FEATURES for each tie asked about. `rivals` are all the ties in the running, those included."""
    ends, ties, comparisons = groups.ends[asked], groups.ties[asked], groups.compared(asked)
    total, mass = (g.SUM_EVENT, g.MASS_EVENT) if level == "event" else (g.SUM_STORY, g.MASS_STORY)
    count, sizes = ties[:, g.COUNT], groups.totals[ends, g.SIZE]
    first, last = groups.first[ends], groups.last[ends]
    dated = ~np.isnan(first).any(1)

    def days(seconds: Array) -> Array:
        return np.where(dated, np.log1p(np.round(seconds.clip(min=0) / DAY)), 0)

    def capped(counts: Array) -> Array:
        return np.log(counts.clip(max=_LARGEST_GROUP[level]))

    columns = [
        *ties[:, g.MAX_EVENT :].T,
        *(ties[:, g.SUM_EVENT : g.MASS_EVENT].T / count),
        capped(count),
        np.minimum(count / (sizes[:, 0] * sizes[:, 1].clip(max=5)), 1) ** 0.5,
        *comparisons.T,
        dated,
        days(first.max(1) - last.min(1)),
        days(first.max(1) - first.min(1)),
    ]
    rivals = rivals[groups.ties_at(ends)[rivals]]
    all_ends, all_ties, places = groups.ends[rivals], groups.ties[rivals], np.searchsorted(rivals, asked)
    strength = all_ties[:, total] / all_ties[:, g.COUNT] if level == "event" else all_ties[:, g.MAX_STORY].copy()
    outer = np.bincount(all_ends.ravel(), all_ties[:, mass].repeat(2), len(groups.label))
    rival_links = _best_of_others(all_ends, strength, len(groups.label), _NO_RIVAL)[places]
    rival_cosines = _best_of_others(all_ends, groups.compared(rivals)[:, 0].copy(), len(groups.label), 0.0)[places]
    for side, own in enumerate(ends.T):
        totals, inner = groups.totals[own], groups.inner[own]
        columns += [
            capped(totals[:, g.SIZE]),
            capped(totals[:, g.EVENTS]),
            *(totals[:, g.LENGTH :].T / totals[:, g.SIZE]),
            days(last[:, side] - first[:, side]),
            *(inner[:, [total, g.SUM_COSINE]].T / inner[:, g.COUNT].clip(min=1)),
            ties[:, mass] / (outer[own] + 0.1),
            np.sqrt(ties[:, mass] / (outer[own] + inner[:, mass] + 0.1)),
            rival_links[:, side],
            rival_cosines[:, side],
        ]
    return np.ascontiguousarray(np.array(columns, np.float32).T)


@compiled
def _best_of_others(ends: Array, values: Array, count: int, floor: float) -> Array:
    """For each end of each tie, the highest value among that group's other ties."""
    top = np.full((count, 2), floor, np.float32)
    for tie in range(len(ends)):
        for group in ends[tie]:
            top[group, 1] = max(top[group, 1], min(top[group, 0], values[tie]))
            top[group, 0] = max(top[group, 0], values[tie])
    best = np.empty(ends.shape, np.float32)
    for tie in range(len(ends)):
        for side in range(2):
            best[tie, side] = top[ends[tie, side], 1 if values[tie] == top[ends[tie, side], 0] else 0]
    return best

"""What the judges see when asked whether two groups are one."""

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY, Level
from matcher.clustering.centroids import COMPARISONS
from matcher.compiled import compiled
from matcher.hindsight import groups as g

# As in streaming: most labelled events stop at three or four articles only because their collectors did.
LARGEST: dict[Level, int] = {"event": 2, "story": 256}
_NO_RIVAL = -8.0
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
GROUP_EVIDENCE = (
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


def group_evidence(level: Level, groups: g.Groups, asked: Array, rivals: Array) -> Array:
    """A row of GROUP_EVIDENCE for each tie asked about. `rivals` are all the ties in the running, those included."""
    ends, ties, comparisons = groups.ends[asked], groups.ties[asked], groups.compared(asked)
    total, mass = (g.SUM_EVENT, g.MASS_EVENT) if level == "event" else (g.SUM_STORY, g.MASS_STORY)
    count, sizes = ties[:, g.COUNT], groups.totals[ends, g.SIZE]
    first, last = groups.first[ends], groups.last[ends]
    dated = ~np.isnan(first).any(1)

    def days(seconds: Array) -> Array:
        return np.where(dated, np.log1p(np.round(seconds.clip(min=0) / DAY)), 0)

    def capped(counts: Array) -> Array:
        return np.log(counts.clip(max=LARGEST[level]))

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

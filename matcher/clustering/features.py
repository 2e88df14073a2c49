"""What the classifiers see of two clusters. An article is a cluster of one, so arrival and night share all of it."""

from typing import Literal, get_args

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY, Level
from matcher.clustering.comparison import COMPARISONS, COSINE, MEANING
from matcher.compiled import compiled

Stage = Literal["join", "merge", "group"]  # an arriving article, two clusters that it edges, or any two at night
STAGES: tuple[Stage, ...] = get_args(Stage)

# A tie sums up the scored edges between two clusters: sums, then maxima.
COUNT, SUM_EVENT, SUM_STORY, SUM_COSINE, MASS_EVENT, MASS_STORY, MAX_EVENT, MAX_STORY, MAX_COSINE = range(9)
SUMS = MAX_EVENT
# A cluster's row: its first and last time, sums over its articles, and from INNER on the SUMS of the edges inside it.
FIRST, LAST, SIZE, EVENTS, LENGTH, BACKGROUND, INNER = range(7)
CLUSTER_COLUMNS = INNER + SUMS
LONGEST = 1000  # terms; an article's LENGTH is the logarithm of no more
HOPELESS_EDGE = -6.0  # two clusters with no better edge are not compared

_CLIP = 8.0
_OF_EACH = (
    "size",
    "alone",
    "events",
    "length",
    "background",
    "days it lasted",
    "inner link",
    "inner cosine",
    "share of its outer links",
    "share of all its links",
    "cosine outside",
    "rival's link",
    "rival's centroid cosine",
    "rival's meaning cosine",
)
FEATURES = (
    "merging on arrival",
    "at night",
    "best event link",
    "best story link",
    "best cosine",
    "mean event link",
    "mean story link",
    "mean cosine",
    "links",
    "share linked",
    "dated",
    "days apart",
    "days between starts",
    "shared neighbours",
    "shared matches",
    *COMPARISONS,
    *(f"{side}: {name}" for side in ("smaller", "larger") for name in _OF_EACH),
)
_WIDTH, _FIRST_COMPARISON = len(FEATURES), FEATURES.index(COMPARISONS[0])


@compiled
def ties_of(scores: Array, owners: Array, count: int) -> Array:
    """From edges (cosine, log-odds of same event and of same story), and the tie that each belongs to."""
    ties = np.zeros((count, MAX_COSINE + 1), np.float32)
    ties[:, SUMS:] = -_CLIP
    for edge in range(len(scores)):
        tie = ties[owners[edge]]
        tie[COUNT] += 1
        tie[SUM_COSINE] += scores[edge, 0]
        tie[MAX_COSINE] = max(tie[MAX_COSINE], scores[edge, 0])
        for level in range(2):
            odds = min(max(scores[edge, 1 + level], -_CLIP), _CLIP)
            tie[SUM_EVENT + level] += odds
            tie[MASS_EVENT + level] += 1 / (1 + np.exp(-odds))
            tie[MAX_EVENT + level] = max(tie[MAX_EVENT + level], odds)
    return ties


def features(
    stage: Stage, level: Level, clusters: Array, ends: Array, ties: Array, comparisons: Array, asked: Array
) -> Array:
    """A row of FEATURES for each tie asked about. The others are its rivals. `ends` has the smaller cluster first."""
    return _features(STAGES.index(stage), int(level == "story"), clusters, ends, ties, comparisons, asked)


@compiled
def _days(seconds: float) -> float:
    """Whole days, because many sources give no time of day."""
    return np.log1p(np.rint(max(seconds, 0.0) / DAY))


@compiled
def _shared_neighbours(count: int, ends: Array, weights: Array, asked: Array) -> Array:
    """For each tie asked about, the cosine of its two clusters' ties to all others."""
    own = ends.ravel()
    order = np.argsort(own)
    starts = np.searchsorted(own[order], np.arange(count + 1))
    squares, of_larger, cosines = np.zeros(count), np.zeros(count), np.zeros(len(asked))
    for place in range(len(own)):
        squares[own[place]] += weights[place // 2] ** 2
    spread = -1
    for number in np.argsort(ends[:, 1][asked]):
        smaller, larger = ends[asked[number], 0], ends[asked[number], 1]
        if larger != spread:
            for end, share in ((spread, 0.0), (np.int64(larger), 1.0)):
                for at in range(starts[max(end, 0)], starts[end + 1]):
                    of_larger[own[order[at] ^ 1]] = share * weights[order[at] // 2]
            spread = larger
        for at in range(starts[smaller], starts[smaller + 1]):
            cosines[number] += weights[order[at] // 2] * of_larger[own[order[at] ^ 1]]
        cosines[number] /= np.sqrt(squares[smaller] * squares[larger]) + 0.1
    return cosines


@compiled
def _features(
    stage: int, level: int, clusters: Array, ends: Array, ties: Array, comparisons: Array, asked: Array
) -> Array:
    merits = np.empty((len(ties), 3), np.float32)
    outer = np.zeros((len(clusters), SUMS))
    best = np.zeros((len(clusters), 3, 2), np.float32)  # each cluster's two highest of each merit
    best[:, 0] = -_CLIP
    for tie in range(len(ties)):
        merits[tie, 0] = ties[tie, MAX_STORY] if level else ties[tie, SUM_EVENT] / ties[tie, COUNT]
        merits[tie, 1], merits[tie, 2] = comparisons[tie, COSINE], comparisons[tie, MEANING]
        for end in ends[tie]:
            for column in range(SUMS):
                outer[end, column] += ties[tie, column]
            for kind in range(3):
                best[end, kind, 1] = max(best[end, kind, 1], min(best[end, kind, 0], merits[tie, kind]))
                best[end, kind, 0] = max(best[end, kind, 0], merits[tie, kind])

    rows = np.zeros((len(asked), _WIDTH), np.float32)
    rows[:, 13] = _shared_neighbours(len(clusters), ends, np.sqrt(ties[:, COUNT]), asked)
    rows[:, 14] = _shared_neighbours(len(clusters), ends, np.sqrt(ties[:, MASS_EVENT + level]), asked)
    for number in range(len(asked)):
        at, row = asked[number], rows[number]
        tie, a, b = ties[at], clusters[ends[at, 0]], clusters[ends[at, 1]]
        count, mass, dated = tie[COUNT], tie[MASS_EVENT + level], not np.isnan(a[FIRST] + b[FIRST])
        row[0], row[1] = stage == 1, stage == 2
        for column in range(3):
            row[2 + column], row[5 + column] = tie[MAX_EVENT + column], tie[SUM_EVENT + column] / count
        row[8], row[9] = np.log(count), np.sqrt(min(count / (a[SIZE] * min(b[SIZE], 5.0)), 1.0))
        if dated:
            row[10], row[11] = 1, _days(max(a[FIRST] - b[LAST], b[FIRST] - a[LAST]))
            row[12] = _days(abs(a[FIRST] - b[FIRST]))
        place = _FIRST_COMPARISON
        for value in comparisons[at]:
            row[place] = value
            place += 1
        for end in ends[at]:
            own, around, inner = clusters[end], outer[end], clusters[end, INNER:]
            for value in (
                np.log(own[SIZE]),
                1.0 if own[SIZE] == 1 else 0.0,
                np.log(own[EVENTS]),
                own[LENGTH] / own[SIZE],
                own[BACKGROUND] / own[SIZE],
                _days(own[LAST] - own[FIRST]) if dated else 0.0,
                inner[SUM_EVENT + level] / max(inner[COUNT], 1.0),
                inner[SUM_COSINE] / max(inner[COUNT], 1.0),
                mass / (around[MASS_EVENT + level] + 0.1),
                np.sqrt(mass / (around[MASS_EVENT + level] + inner[MASS_EVENT + level] + 0.1)),
                (around[SUM_COSINE] - tie[SUM_COSINE]) / max(around[COUNT] - count, 1.0),
            ):
                row[place] = value
                place += 1
            for kind in range(3):
                row[place] = best[end, kind, int(merits[at, kind] == best[end, kind, 0])]
                place += 1
    return rows

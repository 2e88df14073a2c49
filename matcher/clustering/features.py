"""What the classifiers see of two clusters. An article is a cluster of one, so arrival and night share all of it."""

from typing import Literal, get_args

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY, Level
from matcher.clustering.comparison import COMPARISONS
from matcher.compiled import compiled
from matcher.feature_layout import columns, part
from matcher.scoring.overall import has_time_of_day, log_hours

Stage = Literal[
    "join", "merge", "group"
]  # an arriving article, two clusters that it has edges into, or any two at night
STAGES: tuple[Stage, ...] = get_args(Stage)

# An aggregated edge sums up the scored edges between two clusters: sums, then maxima.
COUNT, SUM_EVENT, SUM_STORY, SUM_COSINE, MASS_EVENT, MASS_STORY, MAX_EVENT, MAX_STORY, MAX_COSINE = range(9)
SUMS = MAX_EVENT
# A cluster's row: its first and last time, sums over its articles, and from INNER on the SUMS of the edges inside it.
FIRST, LAST, SIZE, EVENTS, LENGTH, BACKGROUND, INNER = range(7)
CLUSTER_COLUMNS = INNER + SUMS
LONGEST = 1000  # terms; an article's LENGTH is the logarithm of no more
HOPELESS_EDGE = -6.0  # two clusters with no better edge are not compared

_CLIP = 8.0
_WEEK, _USUAL_USES = 7.0 * DAY, 0.3
_MERGE, _GROUP = STAGES.index("merge"), STAGES.index("group")
_EDGE, _CENTROID, _EMBEDDING = range(3)  # the merits by which a cluster's rivals are ranked
_SIDES = ("smaller", "larger")
_OF_EACH = (
    "size",
    "alone",
    "events",
    "length",
    "background",
    "days_it_lasted",
    "inner_edge",
    "inner_cosine",
    "share_of_its_outer_edges",
    "share_of_all_its_edges",
    "cosine_outside",
    "rival_edge",
    "rival_centroid_cosine",
    "rival_embedding_cosine",
)
FEATURES = columns(
    "merging_on_arrival",
    "at_night",
    "best_event_edge",
    "best_story_edge",
    "best_cosine",
    "mean_event_edge",
    "mean_story_edge",
    "mean_cosine",
    "edges",
    "share_with_edges",
    "dated",
    "days_apart",
    "days_between_starts",
    "timed",
    "hours_apart",
    "hours_between_starts",
    "own_terms_over_weeks",
    "shared_neighbours",
    "shared_matches",
    *COMPARISONS._fields,
    *(f"{side}_{name}" for side in _SIDES for name in _OF_EACH),
)
_COMPARISON_COLUMNS = np.array(part(FEATURES, COMPARISONS._fields))
_SIDE_COLUMNS = tuple(part(FEATURES, _OF_EACH, f"{side}_") for side in _SIDES)


@compiled
def aggregate(scores: Array, owners: Array, count: int) -> Array:
    """`count` aggregated edges, from edges (cosine, log-odds of same event and of same story) and where each goes."""
    aggregated = np.zeros((count, MAX_COSINE + 1), np.float32)
    aggregated[:, SUMS:] = -_CLIP
    for edge in range(len(scores)):
        row = aggregated[owners[edge]]
        row[COUNT] += 1
        row[SUM_COSINE] += scores[edge, 0]
        row[MAX_COSINE] = max(row[MAX_COSINE], scores[edge, 0])
        for level in range(2):
            odds = min(max(scores[edge, 1 + level], -_CLIP), _CLIP)
            row[SUM_EVENT + level] += odds
            row[MASS_EVENT + level] += 1 / (1 + np.exp(-odds))
            row[MAX_EVENT + level] = max(row[MAX_EVENT + level], odds)
    return aggregated


def features(
    stage: Stage, level: Level, clusters: Array, ends: Array, aggregated: Array, comparisons: Array, asked: Array
) -> Array:
    """A row of FEATURES for each aggregated edge whose number is in `asked`. The other edges are its rivals.

    `clusters` is (clusters, CLUSTER_COLUMNS). `ends` is (edges, 2) cluster numbers, the smaller cluster first.
    `aggregated` is (edges, COUNT to MAX_COSINE), and `comparisons` is (edges, COMPARISONS).
    """
    return _features(STAGES.index(stage), int(level == "story"), clusters, ends, aggregated, comparisons, asked)


@compiled
def _days(seconds: float) -> float:
    """Whole days, because many sources give no time of day."""
    return np.log1p(np.rint(max(seconds, 0.0) / DAY))


@compiled
def _shared_neighbours(count: int, ends: Array, weights: Array, asked: Array) -> Array:
    """For each aggregated edge asked about, the cosine of its two clusters' edges to all others."""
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
    stage: int, level: int, clusters: Array, ends: Array, aggregated: Array, comparisons: Array, asked: Array
) -> Array:
    merits = np.empty((len(aggregated), 3), np.float32)
    outer = np.zeros((len(clusters), SUMS))
    best = np.zeros((len(clusters), 3, 2), np.float32)  # each cluster's two highest of each merit
    best[:, _EDGE] = -_CLIP
    for at in range(len(aggregated)):
        merits[at, _EDGE] = aggregated[at, MAX_STORY] if level else aggregated[at, SUM_EVENT] / aggregated[at, COUNT]
        merits[at, _CENTROID] = comparisons[at, COMPARISONS.centroid_cosine]
        merits[at, _EMBEDDING] = comparisons[at, COMPARISONS.embedding_cosine]
        for end in ends[at]:
            for total in range(SUMS):
                outer[end, total] += aggregated[at, total]
            for kind in range(3):
                best[end, kind, 1] = max(best[end, kind, 1], min(best[end, kind, 0], merits[at, kind]))
                best[end, kind, 0] = max(best[end, kind, 0], merits[at, kind])

    rows = np.zeros((len(asked), len(FEATURES)), np.float32)
    by_count, by_mass = np.sqrt(aggregated[:, COUNT]), np.sqrt(aggregated[:, MASS_EVENT + level])
    rows[:, FEATURES.shared_neighbours] = _shared_neighbours(len(clusters), ends, by_count, asked)
    rows[:, FEATURES.shared_matches] = _shared_neighbours(len(clusters), ends, by_mass, asked)
    for number in range(len(asked)):
        at, row = asked[number], rows[number]
        edge, a, b = aggregated[at], clusters[ends[at, 0]], clusters[ends[at, 1]]
        count, mass, dated = edge[COUNT], edge[MASS_EVENT + level], not np.isnan(a[FIRST] + b[FIRST])
        row[FEATURES.merging_on_arrival] = stage == _MERGE
        row[FEATURES.at_night] = stage == _GROUP
        row[FEATURES.best_event_edge] = edge[MAX_EVENT]
        row[FEATURES.best_story_edge] = edge[MAX_STORY]
        row[FEATURES.best_cosine] = edge[MAX_COSINE]
        row[FEATURES.mean_event_edge] = edge[SUM_EVENT] / count
        row[FEATURES.mean_story_edge] = edge[SUM_STORY] / count
        row[FEATURES.mean_cosine] = edge[SUM_COSINE] / count
        row[FEATURES.edges] = np.log(count)
        row[FEATURES.share_with_edges] = np.sqrt(min(count / (a[SIZE] * min(b[SIZE], 5.0)), 1.0))
        if dated:
            row[FEATURES.dated] = 1
            row[FEATURES.days_apart] = _days(max(a[FIRST] - b[LAST], b[FIRST] - a[LAST]))
            row[FEATURES.days_between_starts] = _days(abs(a[FIRST] - b[FIRST]))
            # Clusters that began weeks apart are one long story if hardly any other article uses their shared terms.
            weeks = max(row[FEATURES.days_between_starts] - _days(_WEEK), 0.0)
            row[FEATURES.own_terms_over_weeks] = weeks * (
                comparisons[at, COMPARISONS.share_of_recent_uses] - _USUAL_USES
            )
            if has_time_of_day(a[FIRST]) and has_time_of_day(b[FIRST]):
                row[FEATURES.timed] = 1
                row[FEATURES.hours_apart] = log_hours(max(a[FIRST] - b[LAST], b[FIRST] - a[LAST]))
                row[FEATURES.hours_between_starts] = log_hours(abs(a[FIRST] - b[FIRST]))
        for compared in range(len(COMPARISONS)):
            row[_COMPARISON_COLUMNS[compared]] = comparisons[at, compared]
        for side in range(2):
            end, column = ends[at, side], _SIDE_COLUMNS[side]
            own, around, inner = clusters[end], outer[end], clusters[end, INNER:]
            outer_mass, inner_mass = around[MASS_EVENT + level], inner[MASS_EVENT + level]
            row[column.size] = np.log(own[SIZE])
            row[column.alone] = own[SIZE] == 1
            row[column.events] = np.log(own[EVENTS])
            row[column.length] = own[LENGTH] / own[SIZE]
            row[column.background] = own[BACKGROUND] / own[SIZE]
            row[column.days_it_lasted] = _days(own[LAST] - own[FIRST]) if dated else 0.0
            row[column.inner_edge] = inner[SUM_EVENT + level] / max(inner[COUNT], 1.0)
            row[column.inner_cosine] = inner[SUM_COSINE] / max(inner[COUNT], 1.0)
            row[column.share_of_its_outer_edges] = mass / (outer_mass + 0.1)
            row[column.share_of_all_its_edges] = np.sqrt(mass / (outer_mass + inner_mass + 0.1))
            row[column.cosine_outside] = (around[SUM_COSINE] - edge[SUM_COSINE]) / max(around[COUNT] - count, 1.0)
            for kind, rival in (
                (_EDGE, column.rival_edge),
                (_CENTROID, column.rival_centroid_cosine),
                (_EMBEDDING, column.rival_embedding_cosine),
            ):
                row[rival] = best[end, kind, int(merits[at, kind] == best[end, kind, 0])]
    return rows

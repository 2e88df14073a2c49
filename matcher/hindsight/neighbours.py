"""Each article's nearest others, before and after it in time."""

from collections.abc import Sequence

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY
from matcher.clustering.centroids import WEIGHT
from matcher.compiled import compiled
from matcher.hindsight.members import Members
from matcher.options import ClusteringOptions
from matcher.retrieval.postings import Postings, keep, top

NEAR, FAR = 10, 4  # within the event window, and beyond it
_USERS_READ = 400  # of one term, on each side in time
_SHORTLIST = 3
_MIN_SHARE_OF_BEST = 0.25


def neighbours(
    members: Members, askers: Sequence[int], options: ClusteringOptions, least_cosine: float = 0.04
) -> Array:
    """Rows of an asker and one of its neighbours."""
    terms = np.concatenate([centroid.terms for centroid in members.centroids])
    weights = np.concatenate([centroid.values[:, WEIGHT] for centroid in members.centroids])
    starts = np.cumsum([0, *(len(centroid.terms) for centroid in members.centroids)])
    _make_unit(weights, starts)
    lists = Postings.of(terms, weights, starts[:-1], starts[1:])
    limits = float(options.event_window_days), float(options.story_window_days), least_cosine
    found = _search(np.array(askers, np.int64), terms, weights, starts, *lists, np.floor(members.times / DAY), *limits)
    rows, columns = np.nonzero(found >= 0)
    return np.stack([np.array(askers, np.int64)[rows], found[rows, columns]], 1)


@compiled
def _make_unit(weights: Array, starts: Array) -> None:
    for row in range(len(starts) - 1):
        own = weights[starts[row] : starts[row + 1]]
        own /= np.sqrt((own * own).sum()) + 1e-9


@compiled
def _cosine(terms: Array, weights: Array, starts: Array, a: int, b: int) -> float:
    total = 0.0
    i, j = starts[a], starts[b]
    while i < starts[a + 1] and j < starts[b + 1]:
        term_a, term_b = terms[i], terms[j]
        total += weights[i] * weights[j] * (term_a == term_b)
        i += term_a <= term_b
        j += term_b <= term_a
    return total


@compiled
def _search(
    askers: Array,
    terms: Array,
    weights: Array,
    starts: Array,
    list_terms: Array,
    list_users: Array,
    list_weights: Array,
    days: Array,
    near_days: float,
    far_days: float,
    least_cosine: float,
) -> Array:
    found = np.full((len(askers), NEAR + FAR), -1, np.int64)
    partial, met = np.zeros(len(days)), np.empty(len(days), np.int64)
    dated = len(days) - np.isnan(days).sum()
    for row in range(len(askers)):
        asker, count = askers[row], 0
        for place in starts[asker] + top(weights[starts[asker] : starts[asker + 1]]):
            first, last = np.searchsorted(list_terms, terms[place]), np.searchsorted(list_terms, terms[place], "right")
            own = first + np.searchsorted(list_users[first:last], asker)
            undated = first + np.searchsorted(list_users[first:last], dated)
            around = max(first, own - _USERS_READ), min(last, own + _USERS_READ)
            for start, stop in (around, (max(around[1], undated, last - _USERS_READ), last)):
                for at in range(start, stop):
                    user = list_users[at]
                    if partial[user] == 0:
                        met[count] = user
                        count += 1
                    partial[user] += weights[place] * list_weights[at] + 1e-12
        shortlists = np.full((2, _SHORTLIST * NEAR), -1, np.int64)
        merits = np.zeros(shortlists.shape)
        for user in met[:count]:
            apart = abs(days[user] - days[asker]) if max(user, asker) < dated else 0.0
            if user != asker and apart <= near_days:
                keep(shortlists[0], merits[0], user, partial[user])
            elif user != asker and apart <= far_days:
                keep(shortlists[1, : _SHORTLIST * FAR], merits[1, : _SHORTLIST * FAR], user, partial[user])
            partial[user] = 0
        cosines = np.zeros(NEAR + FAR)
        for kind, (start, stop) in enumerate(((0, NEAR), (NEAR, NEAR + FAR))):
            for user in shortlists[kind]:
                if user >= 0:
                    keep(
                        found[row, start:stop], cosines[start:stop], user, _cosine(terms, weights, starts, asker, user)
                    )
        floor = max(least_cosine, _MIN_SHARE_OF_BEST * cosines.max())
        for column in range(NEAR + FAR):
            if cosines[column] < floor:
                found[row, column] = -1
    return found

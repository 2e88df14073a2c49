"""Each article's nearest others, before and after it in time."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY
from matcher.clustering.centroids import WEIGHT
from matcher.clustering.members import Members
from matcher.compiled import compiled
from matcher.lookup import row_after
from matcher.options import ClusteringOptions
from matcher.retrieval.postings import Postings, add_to_top_k, top_k

NEAR, FAR = 10, 4  # within the event window, and beyond it
_POSTINGS_READ = 400  # of one term, on each side in time
_SHORTLIST = 3
_MIN_SHARE_OF_BEST = 0.25
_ASKERS_AT_ONCE = 4096
_MOST_THREADS = 8


def neighbours(
    members: Members,
    askers: Sequence[int],
    options: ClusteringOptions,
    least_cosine: float = 0.04,
    progress: Callable[[int], None] = lambda _: None,
) -> Array:
    """Rows of an asker and one of its neighbours. `progress` is told how many askers are done."""
    terms = np.concatenate([centroid.terms for centroid in members.centroids])
    weights = np.concatenate([centroid.values[:, WEIGHT] for centroid in members.centroids])
    starts = np.cumsum([0, *(len(centroid.terms) for centroid in members.centroids)])
    _make_unit(weights, starts)
    postings = Postings.of(terms, weights, starts[:-1], starts[1:])
    limits = float(options.event_window_days), float(options.story_window_days), least_cosine
    asking, days = np.array(askers, np.int64), np.floor(members.times / DAY)
    found = np.empty((len(asking), NEAR + FAR), np.int64)

    def search(first: int) -> int:
        part = slice(first, first + _ASKERS_AT_ONCE)
        found[part] = _search(asking[part], terms, weights, starts, postings, days, *limits)
        return first + len(found[part])

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
        for done in threads.map(search, range(0, len(asking), _ASKERS_AT_ONCE)):
            progress(done)
    rows, columns = np.nonzero(found >= 0)
    return np.stack([asking[rows], found[rows, columns]], 1)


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
    postings: Postings,
    days: Array,
    near_days: float,
    far_days: float,
    least_cosine: float,
) -> Array:
    """(askers, NEAR + FAR) positions, padded with -1.

    Member `i` has the `terms` and `weights` from `starts[i]` to `starts[i + 1]`, and is of day `days[i]`.
    """
    posted_terms, posted_documents, posted_weights, directory = postings
    found = np.full((len(askers), NEAR + FAR), -1, np.int64)
    partial, met = np.zeros(len(days)), np.empty(len(days) + 1, np.int32)
    dated = len(days) - np.isnan(days).sum()
    for row in range(len(askers)):
        asker, count = askers[row], 0
        for place in starts[asker] + top_k(weights[starts[asker] : starts[asker + 1]]):
            term, weight = terms[place], weights[place]
            first = row_after(term - 1, posted_terms, directory) if term else 0
            last = row_after(term, posted_terms, directory)
            own = first + np.searchsorted(posted_documents[first:last], asker)
            undated = first + np.searchsorted(posted_documents[first:last], dated)
            around = max(first, own - _POSTINGS_READ), min(last, own + _POSTINGS_READ)
            for start, stop in (around, (max(around[1], undated, last - _POSTINGS_READ), last)):
                for at in range(start, stop):
                    other = posted_documents[at]
                    met[count] = other
                    count += partial[other] == 0
                    partial[other] += weight * posted_weights[at] + 1e-12
        near, near_merits = np.full(_SHORTLIST * NEAR, -1, np.int64), np.zeros(_SHORTLIST * NEAR)
        far, far_merits = np.full(_SHORTLIST * FAR, -1, np.int64), np.zeros(_SHORTLIST * FAR)
        for other in met[:count]:
            merit, partial[other] = partial[other], 0
            apart = abs(days[other] - days[asker]) if max(other, asker) < dated else 0.0
            # Tested here too, since nearly all fail and a call costs more than the rest of this loop.
            if merit > near_merits[-1] and apart <= near_days and other != asker:
                add_to_top_k(near, near_merits, other, merit)
            elif merit > far_merits[-1] and near_days < apart <= far_days:
                add_to_top_k(far, far_merits, other, merit)
        cosines = np.zeros(NEAR + FAR)
        for shortlist, start, stop in ((near, 0, NEAR), (far, NEAR, NEAR + FAR)):
            for at in range(len(shortlist)):
                other = shortlist[at]
                if other >= 0:
                    add_to_top_k(
                        found[row, start:stop],
                        cosines[start:stop],
                        other,
                        _cosine(terms, weights, starts, asker, other),
                    )
        floor = max(least_cosine, _MIN_SHARE_OF_BEST * cosines.max())
        for column in range(NEAR + FAR):
            if cosines[column] < floor:
                found[row, column] = -1
    return found

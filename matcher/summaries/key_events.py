"""Story trees, after Story Forest (Liu et al., 2017), and the choice of the events that tell a story."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from datetime import UTC, datetime, timedelta
from itertools import zip_longest
from math import log, log1p
from typing import NamedTuple

import numpy as np
from scipy import sparse

from matcher.arrays import Array
from matcher.article import DAY
from matcher.summaries.extractive import EventSummary
from matcher.text.headlines import bait, is_milestone

THRESHOLD = 0.008
_LEAST_DECAY_DAYS = 14
_NEAR_DAYS = 2
_LATER_DAYS = 1.5
_HEADLINES_READ = 10
_AT_AN_END = 0.8
_ALIKE, _CLOSE_IN_TIME = 2.0, 1.0  # what it costs to be like an event that is already chosen, or near it
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def cosines(vectors: Sequence[dict[int, float]]) -> Array:
    terms = np.array([term for vector in vectors for term in vector], np.int64)
    weights = np.array([weight for vector in vectors for weight in vector.values()], np.float32)
    rows = np.repeat(np.arange(len(vectors)), [len(vector) for vector in vectors])
    distinct, columns = np.unique(terms, return_inverse=True)
    matrix = sparse.csr_array((weights, (rows, columns)), (len(vectors), len(distinct)))
    return np.asarray((matrix @ matrix.T).toarray())


def grow_tree(similarities: Array, times: Sequence[int | None]) -> list[tuple[int | None, int]]:
    """For events in order, each one's parent and branch. A parent's first child carries on its branch.

    The parent has the best product of similarity, coherence (the mean similarity along the path from its root,
    this step included) and a decay in time. The decay is slower for stories whose events lie far apart.
    """
    days = np.array([np.nan if time is None else time / DAY for time in times])
    gaps = np.diff(days[~np.isnan(days)])
    decay_days = max(_LEAST_DECAY_DAYS, 5 * float(gaps.mean()) if len(gaps) else 0)
    path_sums, depths = np.zeros(len(times)), np.zeros(len(times))
    tree: list[tuple[int | None, int]] = []
    continued: set[int] = set()
    branches = 0
    for at in range(len(times)):
        similarity = similarities[at, :at]
        coherence = (path_sums[:at] + similarity) / (depths[:at] + 1)
        merit = similarity * coherence * np.exp(-np.fmax(days[at] - days[:at], 0) / decay_days)
        parent = int(merit.argmax()) if at and merit.max() >= THRESHOLD else None
        if parent is None or parent in continued:
            tree.append((parent, branches))
            branches += 1
        else:
            tree.append((parent, tree[parent][1]))
        if parent is not None:
            continued.add(parent)
            path_sums[at], depths[at] = path_sums[parent] + similarity[parent], depths[parent] + 1
    return tree


class Candidate(NamedTuple):
    time: int | None
    sources: int  # of its originals: a repost is no independent report
    headlines: Sequence[str]  # of its originals
    summary: EventSummary


def key_events(events: Sequence[Candidate], count: int, pinned: Collection[int] = ()) -> list[int]:
    """Positions among events that are in order of time. Those pinned are kept, even beyond `count`."""
    alike, days = cosines([each.summary.vector for each in events]), _days(events)
    merit = _importance(events, alike, days)
    merit[[0, -1]] += _AT_AN_END
    reach = np.clip(np.nanmax(days - np.fmin.reduce(days), initial=0) / count / 4, 0.5, 3)
    close = np.nan_to_num(np.exp(-np.abs(days[:, None] - days) / reach))
    chosen = list(pinned)
    while len(chosen) < min(count, len(events)):
        left = merit - _ALIKE * alike[:, chosen].max(1, initial=0) - _CLOSE_IN_TIME * close[:, chosen].max(1, initial=0)
        left[chosen] = -np.inf
        chosen.append(int(left.argmax()))
    return sorted(chosen)


def leading_each_day(events: Sequence[Candidate], count: int, pinned: Collection[int] = ()) -> list[int]:
    """For events of many stories: each day's leading one, the busiest days first; then each day's second, and so on."""
    alike, days = cosines([each.summary.vector for each in events]), _days(events)
    merit, reports = _importance(events, alike, days), np.array([len(each.headlines) for each in events])
    by_day = defaultdict(list)
    for at, each in enumerate(events):
        by_day[each.time and each.time // DAY].append(at)
    for own in by_day.values():
        # What a day was about is what its reports have in common.
        merit[own] += np.log(alike[np.ix_(own, own)] @ reports[own] + 1e-6)
        own.sort(key=lambda at: (at not in pinned, -merit[at]))
    busiest = sorted(by_day.values(), key=lambda own: (-sum(events[at].sources for at in own), -merit[own[0]]))
    in_turn = [at for turn in zip_longest(*busiest) for at in turn if at is not None and at not in pinned]
    return sorted([*pinned, *in_turn[: max(count - len(pinned), 0)]])


def _days(events: Sequence[Candidate]) -> Array:
    return np.array([np.nan if each.time is None else each.time / DAY for each in events])


def _importance(events: Sequence[Candidate], alike: Array, days: Array) -> Array:
    reports, gaps = np.array([len(each.headlines) for each in events]), np.abs(days[:, None] - days)
    others = alike.sum(1) - alike.diagonal()
    centrality = others / max(float(others.mean()), 1e-6)
    novelty = 1 - np.tril(alike, -1).max(1)
    # In a busy spell every event has many reports, and the events of one day share the references to it.
    crowd = np.log1p((gaps < _NEAR_DAYS) @ reports - reports * ~np.isnan(days))
    references = np.log1p(_references(events, days) * reports / np.maximum((gaps < 0.7) @ reports, 1))
    wording = [_wording(each.headlines[:_HEADLINES_READ]) for each in events]
    independent = [0.8 * log(max(len(each.headlines), 1)) + 0.4 * log(max(each.sources, 1)) for each in events]
    taken_up = _terms_taken_up(events)
    return np.asarray(
        0.9 * references + 0.8 * (centrality + taken_up) + 0.3 * (novelty - crowd) + independent + wording
    )


def _wording(headlines: Sequence[str]) -> float:
    return sum(1.1 * is_milestone(each) - 0.2 * min(bait(each), 2) for each in headlines) / max(len(headlines), 1)


def _references(events: Sequence[Candidate], days: Array) -> Array:
    """How many later events mention its day. The year is not read."""
    mentioning = defaultdict(list)
    for at, each in enumerate(events):
        for day in each.summary.days:
            mentioning[day].append(at)
    counts = np.zeros(len(events))
    for at, each in enumerate(events):
        if each.time is not None:
            moment = _EPOCH + timedelta(seconds=each.time)
            counts[at] = (days[mentioning[moment.month, moment.day]] > days[at] + _LATER_DAYS).sum()
    return counts


def _terms_taken_up(events: Sequence[Candidate]) -> Array:
    """The weight of the terms that it brought into the story, by how many later events use them."""
    uses, earlier, found = Counter(term for each in events for term in each.summary.vector), Counter[int](), []
    for each in events:
        new = ((term, weight) for term, weight in each.summary.vector.items() if earlier[term] <= 1)
        found.append(sum(weight**2 * log1p(uses[term] - earlier[term] - 1) for term, weight in new))
        earlier.update(each.summary.vector.keys())
    return np.array(found)

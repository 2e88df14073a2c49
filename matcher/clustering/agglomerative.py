"""Agglomerative clustering of a whole window: articles into events, and events into stories, the surest first."""

from collections.abc import Callable

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY, LEVELS, Level
from matcher.clustering import features as f
from matcher.clustering.classifiers import Classifiers
from matcher.clustering.constraints import ConstraintChecker, Constraints
from matcher.clustering.groups import Groups
from matcher.clustering.members import Links, Members, ScorePairs, distinct_pairs, pair_codes
from matcher.clustering.neighbours import neighbours
from matcher.options import ClusteringOptions
from matcher.tfidf.lexicon import Lexicon
from matcher.tfidf.recent import usual_rates

# The log-odds that a merge needs, lowered each time that none is left.
_HIGH_BARS, _LOW_BARS = (3.0, 2.0, 1.25), (1.25, 0.6, 0.0)
_LEAST_TO_BRIDGE, _BRIDGE_COSINE = 2, 0.15

# Training listens in on each round: the level, each article's group, the ties' ends, the features and the logits.
Observer = Callable[[Level, Array, Array, Array, Array], None]


class AgglomerativeClustering:
    """The result depends on the articles and constraints alone: not on their order, nor on earlier clusters."""

    def __init__(
        self, members: Members, links: Links, score: ScorePairs, lexicon: Lexicon, options: ClusteringOptions
    ) -> None:
        self._lexicon = lexicon
        self._members, self._links, self._score, self._options = members, links, score, options
        self._bridges: dict[tuple[int, int], Array] = {}

    def __call__(
        self,
        classifiers: Classifiers,
        constraints: dict[Level, Constraints] | None = None,
        observer: Observer | None = None,
        progress: Callable[[Level, int], None] = lambda *_: None,
    ) -> dict[Level, Array]:
        """For each article, a number that it shares with the others of its event, and one for its story.

        `progress` is told how many merges the level has had.
        """
        checker = ConstraintChecker(constraints or {level: Constraints() for level in LEVELS})
        groups, found, merged = Groups(self._members, self._links, usual_rates(self._lexicon)), {}, 0

        def merge_down(level: Level, bars: list[float]) -> None:
            nonlocal merged
            while bars and len(asked := _worth_asking(level, groups, self._options)):
                stale = asked if observer else asked[np.isnan(groups.logits[asked])]
                features = _features(level, groups, stale, asked)
                groups.logits[stale] = classifiers["group", level](features) + self._options.breadth(level)
                logits = groups.logits[asked]
                progress(level, merged)
                if observer:
                    observer(level, groups.label, groups.ends[asked], features, logits)
                while bars and not (heirs := _choose(level, groups, asked, logits, bars[0], checker)):
                    del bars[0]
                groups.merge(heirs)
                merged += len(heirs)

        for level in LEVELS:
            groups.rows[:, f.EVENTS], groups.logits[:], merged = 1, np.nan, 0
            _settle(level, groups, checker)
            merge_down(level, list(_HIGH_BARS))
            if level == "story":
                self._bridge(groups)
            merge_down(level, list(_LOW_BARS))
            found[level] = groups.label
        return found

    def _bridge(self, groups: Groups) -> None:
        """Each chapter of a long story may have all its neighbours within. Link those that are alike as wholes."""
        numbers = np.unique(groups.label)
        wholes = Members([groups.centroids[each] for each in numbers], self._members.times[numbers], numbers)
        askers = np.flatnonzero(groups.rows[numbers, f.SIZE] >= _LEAST_TO_BRIDGE).tolist()
        pairs = distinct_pairs(numbers[neighbours(wholes, askers, self._options, _BRIDGE_COSINE)])
        wanted = list(map(tuple, pairs[~np.isin(pair_codes(pairs), pair_codes(groups.ends))].tolist()))
        if missing := [pair for pair in wanted if pair not in self._bridges]:
            self._bridges.update(zip(missing, self._score(np.array(missing)), strict=True))
        if wanted:
            groups.tie(Links(np.array(wanted), np.array([self._bridges[pair] for pair in wanted])))


def _features(level: Level, groups: Groups, asked: Array, rivals: Array) -> Array:
    """`rivals` are all the ties in the running, those asked about included."""
    rivals = rivals[groups.ties_at(groups.ends[asked])[rivals]]
    known = groups.ends[rivals], groups.ties[rivals], groups.compared(rivals)
    return f.features("group", level, groups.rows, *known, np.searchsorted(rivals, asked))


def _settle(level: Level, groups: Groups, checker: ConstraintChecker) -> None:
    numbers = np.unique(groups.label).tolist()
    first: dict[int, int] = {}
    heirs = [
        first.setdefault(root, number) for number, root in zip(numbers, checker.roots(level, numbers), strict=True)
    ]
    groups.merge({number: heir for number, heir in zip(numbers, heirs, strict=True) if number != heir})


def _worth_asking(level: Level, groups: Groups, options: ClusteringOptions) -> Array:
    if level == "story":
        return np.flatnonzero(groups.ties[:, f.MAX_STORY] > f.HOPELESS_LINK)
    first, last = np.floor(groups.rows[:, [f.FIRST, f.LAST]] / DAY).T
    days_apart = first[groups.ends].max(1) - last[groups.ends].min(1)
    return np.flatnonzero((groups.ties[:, f.MAX_EVENT] > f.HOPELESS_LINK) & ~(days_apart > options.event_window_days))


def _choose(
    level: Level, groups: Groups, asked: Array, logits: Array, bar: float, checker: ConstraintChecker
) -> dict[int, int]:
    """One round's merges. A group joins only its best match, and at most doubles before it is scored again."""
    heirs: dict[int, int] = {}
    room: dict[int, float] = {}
    spoken_for: set[int] = set()
    passing = np.flatnonzero(logits > bar)
    ends = groups.ends[asked[passing[np.argsort(-logits[passing], kind="stable")]]]
    for (smaller, larger), sizes in zip(ends.tolist(), groups.rows[ends, f.SIZE].tolist(), strict=True):
        if not checker.allows(level, smaller, larger):
            continue
        free = larger in room or larger not in spoken_for
        if free and smaller not in spoken_for and sizes[0] <= room.get(larger, sizes[1]):
            heirs[smaller], room[larger] = larger, room.get(larger, sizes[1]) - sizes[0]
            checker.unite(level, smaller, larger)
        spoken_for |= {smaller, larger}
    return heirs

"""Agglomerative clustering of a whole window, under its constraints: articles into events, and events into stories."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY, LEVELS, Level
from matcher.clustering import features as f
from matcher.clustering.centroids import blend
from matcher.clustering.classifiers import Classifiers
from matcher.clustering.comparison import COMPARISONS, compare
from matcher.clustering.constraints import ConstraintChecker, Constraints, CorrectionConstraint
from matcher.clustering.members import Edges, Members, ScorePairs, distinct_pairs, pair_codes
from matcher.clustering.neighbours import neighbours
from matcher.options import ClusteringOptions
from matcher.text.lexicon import Lexicon
from matcher.text.recent import WINDOW, RecentCounts, usual_rates

_BLOCK = WINDOW // 2  # members that share one count of the terms around them
_BLOCKS_KEPT = 64
# The log-odds that a merge needs, lowered each time that none is left.
_HIGH_BARS, _LOW_BARS = (3.0, 2.0, 1.25), (1.25, 0.6, 0.0)
_LEAST_TO_BRIDGE, _BRIDGE_COSINE = 2, 0.15

# Training listens in on each round: the level, each article's group, the edges' ends, the features and the logits.
Observer = Callable[[Level, Array, Array, Array, Array], None]
Labels = Mapping[Level, Sequence[int]]


class Groups:
    """Groups of articles, and the aggregated edges between them. A group's number is one member's position."""

    def __init__(self, members: Members, edges: Edges, rates: Array, sample: Members | None = None) -> None:
        count = len(members.times)
        self.label = np.arange(count)
        self.centroids = list(members.centroids)
        self.rows = np.zeros((count, f.CLUSTER_COLUMNS))
        self.rows[:, f.FIRST] = self.rows[:, f.LAST] = members.times
        self.rows[:, f.SIZE] = self.rows[:, f.EVENTS] = 1
        self.rows[:, f.LENGTH] = np.log1p(members.lengths.clip(max=f.LONGEST))
        self.rows[:, f.BACKGROUND] = _background(edges, count)
        self.aggregated = _aggregate(edges)
        self.ends = edges.pairs.copy()  # the smaller group first
        self.comparisons = np.full((len(self.ends), len(COMPARISONS)), np.nan, np.float32)
        self.logits = np.full(len(self.ends), np.nan)  # forgotten when an edge or one of its rivals changes

        news = members if sample is None else sample
        self._blocks = (np.arange(count) if sample is None else sample.times.searchsorted(members.times)) // _BLOCK

        @lru_cache(_BLOCKS_KEPT)
        def counts_around(block: int) -> RecentCounts:
            start = max(0, min(block * _BLOCK - _BLOCK // 2, len(news.times) - WINDOW))
            near = slice(start, start + WINDOW)
            return RecentCounts.of([each.terms for each in news.centroids[near]], news.times[near], rates)

        self._counts_around = counts_around

    def edges_at(self, groups: Array) -> Array:
        """For each aggregated edge, whether one of these groups is an end of it."""
        chosen = np.zeros(len(self.label), np.bool_)
        chosen[groups] = True
        return chosen[self.ends[:, 0]] | chosen[self.ends[:, 1]]

    def compared(self, asked: Array) -> Array:
        """The COMPARISONS of these edges' ends, worked out only where one of them has changed."""
        stale = asked[np.isnan(self.comparisons[asked, COMPARISONS.centroid_cosine])]
        stale = stale[np.argsort(self.ends[stale, 0], kind="stable")]
        ends = self.ends[stale]
        for edge, (a, b), sizes in zip(stale.tolist(), ends.tolist(), self.rows[ends, f.SIZE].tolist(), strict=True):
            recent = self._counts_around(self._blocks.item(a))
            self.comparisons[edge] = compare(self.centroids[a], sizes[0], self.centroids[b], sizes[1], recent)
        return self.comparisons[asked]

    def add_edges(self, edges: Edges) -> None:
        """Add edges between groups that had none."""
        self.ends = np.vstack([self.ends, edges.pairs])
        self.aggregated = np.vstack([self.aggregated, _aggregate(edges)])
        self.comparisons = np.pad(self.comparisons, ((0, len(edges.pairs)), (0, 0)))
        self.logits = np.pad(self.logits, (0, len(edges.pairs)))
        self._combine_edges(np.arange(len(self.ends)) >= len(self.ends) - len(edges.pairs))

    def merge(self, heirs: dict[int, int]) -> None:
        """No heir may itself be absorbed."""
        if not heirs:
            return
        for absorbed, heir in heirs.items():
            self.rows[heir, f.SIZE :] += self.rows[absorbed, f.SIZE :]
            share = float(self.rows[absorbed, f.SIZE] / self.rows[heir, f.SIZE])
            self.centroids[heir] = blend(self.centroids[heir], self.centroids[absorbed], share)
            self.centroids[absorbed] = self.centroids[heir]
        gone, kept = np.array(list(heirs)), np.array(list(heirs.values()))
        np.fmin.at(self.rows[:, f.FIRST], kept, self.rows[gone, f.FIRST])
        np.fmax.at(self.rows[:, f.LAST], kept, self.rows[gone, f.LAST])
        renamed = np.arange(len(self.label))
        renamed[gone] = kept
        self.label, self.ends = renamed[self.label], renamed[self.ends]
        self._combine_edges(self.edges_at(kept))

    def _combine_edges(self, touched: Array) -> None:
        """Sums the touched edges that now have the same ends, and moves those inside one group to its row."""
        ends, edges = np.sort(self.ends[touched], 1), self.aggregated[touched]
        inside = ends[:, 0] == ends[:, 1]
        np.add.at(self.rows[:, f.INNER :], ends[inside, 0], edges[inside, : f.SUMS])
        ends, edges = ends[~inside], edges[~inside]
        codes = pair_codes(ends)
        order = np.argsort(codes, kind="stable")
        starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
        ends, edges = ends[order[starts]], edges[order]
        edges = np.hstack(
            [np.add.reduceat(edges[:, : f.SUMS], starts), np.maximum.reduceat(edges[:, f.SUMS :], starts)]
        )
        larger_first = self.rows[ends[:, 0], f.SIZE] > self.rows[ends[:, 1], f.SIZE]
        ends[larger_first] = ends[larger_first, ::-1]
        unknown = np.full((len(ends), len(COMPARISONS)), np.nan, np.float32)
        self.ends = np.vstack([self.ends[~touched], ends])
        self.aggregated = np.vstack([self.aggregated[~touched], edges])
        self.comparisons = np.vstack([self.comparisons[~touched], unknown])
        self.logits = np.pad(self.logits[~touched], (0, len(ends)))
        self.logits[self.edges_at(ends)] = np.nan


def _aggregate(edges: Edges) -> Array:
    return f.aggregate(np.ascontiguousarray(edges.scores, np.float32), np.arange(len(edges.pairs)), len(edges.pairs))


def _background(edges: Edges, count: int) -> Array:
    """Each article's mean cosine to its neighbours, which is high in a crowd of look-alikes."""
    sums = np.bincount(edges.pairs.ravel(), edges.scores[:, 0].repeat(2), count)
    return sums / np.maximum(np.bincount(edges.pairs.ravel(), minlength=count), 1)


class AgglomerativeClustering:
    """The result depends on the articles and constraints alone: not on their order, nor on earlier clusters."""

    def __init__(
        self,
        members: Members,
        edges: Edges,
        score: ScorePairs,
        lexicon: Lexicon,
        options: ClusteringOptions,
        sample: Members | None = None,
    ) -> None:
        """Members that are only a part of the news need a `sample` of all of it, to count terms in.

        By their own counts they would look like a thin feed, in which any shared term is rare and stories merge easily.
        """
        self._lexicon, self._sample = lexicon, sample
        self._members, self._edges, self._score = members, edges, score
        self._options = options if lexicon.documents else options.cautious()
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
        groups, found, merged = Groups(self._members, self._edges, usual_rates(self._lexicon), self._sample), {}, 0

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
        """Each chapter of a long story may have all its neighbours within. Adds edges between alike chapters."""
        numbers = np.unique(groups.label)
        wholes = Members([groups.centroids[each] for each in numbers], self._members.times[numbers], numbers)
        askers = np.flatnonzero(groups.rows[numbers, f.SIZE] >= _LEAST_TO_BRIDGE).tolist()
        pairs = distinct_pairs(numbers[neighbours(wholes, askers, self._options, _BRIDGE_COSINE)])
        wanted = list(map(tuple, pairs[~np.isin(pair_codes(pairs), pair_codes(groups.ends))].tolist()))
        if missing := [pair for pair in wanted if pair not in self._bridges]:
            self._bridges.update(zip(missing, self._score(np.array(missing)), strict=True))
        if wanted:
            groups.add_edges(Edges(np.array(wanted), np.array([self._bridges[pair] for pair in wanted])))


def _features(level: Level, groups: Groups, asked: Array, rivals: Array) -> Array:
    """`rivals` are all the aggregated edges in the running, those asked about included."""
    rivals = rivals[groups.edges_at(groups.ends[asked])[rivals]]
    known = groups.ends[rivals], groups.aggregated[rivals], groups.compared(rivals)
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
        return np.flatnonzero(groups.aggregated[:, f.MAX_STORY] > f.HOPELESS_EDGE)
    first, last = np.floor(groups.rows[:, [f.FIRST, f.LAST]] / DAY).T
    days_apart = first[groups.ends].max(1) - last[groups.ends].min(1)
    return np.flatnonzero(
        (groups.aggregated[:, f.MAX_EVENT] > f.HOPELESS_EDGE) & ~(days_apart > options.event_window_days)
    )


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


class Settled(NamedTuple):
    """Articles are known by their position."""

    constraints: list[CorrectionConstraint]
    reaching_out: dict[Level, set[int]]  # an article of each cluster that has some outside the window
    titled: dict[Level, set[int]]  # an article of each cluster that an editor named


def settle(
    current: Labels,
    settled: Settled,
    group: Callable[[dict[Level, Constraints]], dict[Level, Array]],
    *,
    repeat: bool = True,
) -> Labels:
    """Clusters again and again, until the constraints that follow from the result are those that produced it.

    A cluster that must stay whole may gain articles, which the next run would then hold together too. Repeating now
    leaves that run nothing to change. Such clusters only grow, so the loop ends.
    """
    constraints = _constraints(current, settled)
    while True:
        current = {level: labels.tolist() for level, labels in group(constraints).items()}
        constraints, used = _constraints(current, settled), constraints
        if not repeat or constraints == used:
            return current


def _constraints(labels: Labels, settled: Settled) -> dict[Level, Constraints]:
    constraints = {level: Constraints() for level in LEVELS}
    for level, own in constraints.items():
        members = defaultdict(list)
        for position, label in enumerate(labels[level]):
            members[label].append(position)
        for groups, chosen in ((own.must_link, settled.reaching_out), (own.titled, settled.titled)):
            groups.update(frozenset(members[label]) for label in {labels[level][each] for each in chosen[level]})
        cluster_of = dict(enumerate(labels[level]))
        for constraint in settled.constraints:
            if constraint.level == level and constraint.named:
                together, apart = constraint.sides(cluster_of)
                own.must_link.add(together)
                own.cannot_link.add((together, apart))
    return constraints

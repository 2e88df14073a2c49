"""Clusters while they grow, and the links between each two."""

from functools import lru_cache

import numpy as np

from matcher.arrays import Array
from matcher.clustering import features as f
from matcher.clustering.centroids import blend
from matcher.clustering.comparison import COMPARISONS, compare
from matcher.clustering.members import Links, Members, pair_codes
from matcher.tfidf.recent import WINDOW, RecentCounts

_BLOCK = WINDOW // 2  # members that share one count of the terms around them
_BLOCKS_KEPT = 64


class Groups:
    """A group has the position of one of its members as its number. A tie sums up the links between two groups."""

    def __init__(self, members: Members, links: Links, rates: Array) -> None:
        count = len(members.times)
        self.label = np.arange(count)
        self.centroids = list(members.centroids)
        self.rows = np.zeros((count, f.CLUSTER_COLUMNS))
        self.rows[:, f.FIRST] = self.rows[:, f.LAST] = members.times
        self.rows[:, f.SIZE] = self.rows[:, f.EVENTS] = 1
        self.rows[:, f.LENGTH] = np.log1p(members.lengths.clip(max=f.LONGEST))
        self.rows[:, f.BACKGROUND] = _background(links, count)
        self.ties = _ties_of(links)
        self.ends = links.pairs.copy()  # the smaller group first
        self.comparisons = np.full((len(self.ends), len(COMPARISONS)), np.nan, np.float32)
        self.logits = np.full(len(self.ends), np.nan)  # forgotten when a tie or one of its rivals changes

        @lru_cache(_BLOCKS_KEPT)
        def counts_around(block: int) -> RecentCounts:
            start = max(0, min(block * _BLOCK - _BLOCK // 2, count - WINDOW))
            near = slice(start, start + WINDOW)
            return RecentCounts.of([each.terms for each in members.centroids[near]], members.times[near], rates)

        self._counts_around = counts_around

    def ties_at(self, groups: Array) -> Array:
        """For each tie, whether one of these groups is an end of it."""
        chosen = np.zeros(len(self.label), np.bool_)
        chosen[groups] = True
        return chosen[self.ends[:, 0]] | chosen[self.ends[:, 1]]

    def compared(self, ties: Array) -> Array:
        """The COMPARISONS of these ties' ends, worked out only where one of them has changed."""
        stale = ties[np.isnan(self.comparisons[ties, 0])]
        stale = stale[np.argsort(self.ends[stale, 0], kind="stable")]
        ends = self.ends[stale]
        for tie, (a, b), sizes in zip(stale.tolist(), ends.tolist(), self.rows[ends, f.SIZE].tolist(), strict=True):
            recent = self._counts_around(a // _BLOCK)
            self.comparisons[tie] = compare(self.centroids[a], sizes[0], self.centroids[b], sizes[1], recent)
        return self.comparisons[ties]

    def tie(self, links: Links) -> None:
        """Add links between groups that had none."""
        self.ends, self.ties = np.vstack([self.ends, links.pairs]), np.vstack([self.ties, _ties_of(links)])
        self.comparisons = np.pad(self.comparisons, ((0, len(links.pairs)), (0, 0)))
        self.logits = np.pad(self.logits, (0, len(links.pairs)))
        self._retie(np.arange(len(self.ends)) >= len(self.ends) - len(links.pairs))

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
        self._retie(self.ties_at(kept))

    def _retie(self, touched: Array) -> None:
        ends, ties = np.sort(self.ends[touched], 1), self.ties[touched]
        inside = ends[:, 0] == ends[:, 1]
        np.add.at(self.rows[:, f.INNER :], ends[inside, 0], ties[inside, : f.SUMS])
        ends, ties = ends[~inside], ties[~inside]
        codes = pair_codes(ends)
        order = np.argsort(codes, kind="stable")
        starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
        ends, ties = ends[order[starts]], ties[order]
        ties = np.hstack([np.add.reduceat(ties[:, : f.SUMS], starts), np.maximum.reduceat(ties[:, f.SUMS :], starts)])
        larger_first = self.rows[ends[:, 0], f.SIZE] > self.rows[ends[:, 1], f.SIZE]
        ends[larger_first] = ends[larger_first, ::-1]
        unknown = np.full((len(ends), len(COMPARISONS)), np.nan, np.float32)
        self.ends, self.ties = np.vstack([self.ends[~touched], ends]), np.vstack([self.ties[~touched], ties])
        self.comparisons = np.vstack([self.comparisons[~touched], unknown])
        self.logits = np.pad(self.logits[~touched], (0, len(ends)))
        self.logits[self.ties_at(ends)] = np.nan


def _ties_of(links: Links) -> Array:
    return f.ties_of(np.ascontiguousarray(links.scores, np.float32), np.arange(len(links.pairs)), len(links.pairs))


def _background(links: Links, count: int) -> Array:
    """Each article's mean cosine to its neighbours, which is high in a crowd of look-alikes."""
    sums = np.bincount(links.pairs.ravel(), links.scores[:, 0].repeat(2), count)
    return sums / np.maximum(np.bincount(links.pairs.ravel(), minlength=count), 1)

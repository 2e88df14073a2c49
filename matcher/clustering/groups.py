"""Clusters while they grow, and the links between each two."""

import numpy as np

from matcher.arrays import Array
from matcher.clustering.centroids import COMPARISONS, blend, compare
from matcher.clustering.members import Links, Members, pair_codes

# Columns of a tie: sums, then maxima.
COUNT, SUM_EVENT, SUM_STORY, SUM_COSINE, MASS_EVENT, MASS_STORY, MAX_EVENT, MAX_STORY, MAX_COSINE = range(9)
_SUMS = MAX_EVENT
# Columns of a group's totals.
SIZE, EVENTS, LENGTH, BACKGROUND = range(4)
_CLIP = 8.0


class Groups:
    """A group has the position of one of its members as its number. A tie sums up the links between two groups."""

    def __init__(self, members: Members, links: Links) -> None:
        count = len(members.times)
        self.label = np.arange(count)
        self.centroids = list(members.centroids)
        self.first, self.last = members.times.copy(), members.times.copy()
        self.totals = np.stack(
            [np.ones(count), np.ones(count), np.log1p(members.lengths.clip(max=1000)), _background(links, count)], 1
        )
        self.inner = np.zeros((count, _SUMS), np.float32)  # the sums over the links inside each group
        self.ties = _ties_of(links.scores)
        self.ends = links.pairs.copy()  # the smaller group first
        self.comparisons = np.full((len(self.ends), len(COMPARISONS)), np.nan, np.float32)
        self.logits = np.full(len(self.ends), np.nan)  # forgotten when a tie or one of its rivals changes

    def ties_at(self, groups: Array) -> Array:
        """For each tie, whether one of these groups is an end of it."""
        chosen = np.zeros(len(self.label), np.bool_)
        chosen[groups] = True
        return chosen[self.ends[:, 0]] | chosen[self.ends[:, 1]]

    def compared(self, ties: Array) -> Array:
        """The COMPARISONS of these ties' ends, worked out only where one of them has changed."""
        stale = ties[np.isnan(self.comparisons[ties, 0])]
        for tie, (a, b) in zip(stale.tolist(), self.ends[stale].tolist(), strict=True):
            self.comparisons[tie] = compare(self.centroids[a], self.centroids[b])
        return self.comparisons[ties]

    def tie(self, links: Links) -> None:
        """Add links between groups that had none."""
        self.ends, self.ties = np.vstack([self.ends, links.pairs]), np.vstack([self.ties, _ties_of(links.scores)])
        self.comparisons = np.pad(self.comparisons, ((0, len(links.pairs)), (0, 0)))
        self.logits = np.pad(self.logits, (0, len(links.pairs)))
        self._retie(np.arange(len(self.ends)) >= len(self.ends) - len(links.pairs))

    def merge(self, heirs: dict[int, int]) -> None:
        """No heir may itself be absorbed."""
        if not heirs:
            return
        for absorbed, heir in heirs.items():
            self.totals[heir] += self.totals[absorbed]
            share = float(self.totals[absorbed, SIZE] / self.totals[heir, SIZE])
            self.centroids[heir] = blend(self.centroids[heir], self.centroids[absorbed], share)
            self.centroids[absorbed] = self.centroids[heir]
        gone, kept = np.array(list(heirs)), np.array(list(heirs.values()))
        np.fmin.at(self.first, kept, self.first[gone])
        np.fmax.at(self.last, kept, self.last[gone])
        np.add.at(self.inner, kept, self.inner[gone])
        renamed = np.arange(len(self.label))
        renamed[gone] = kept
        self.label, self.ends = renamed[self.label], renamed[self.ends]
        self._retie(self.ties_at(kept))

    def _retie(self, touched: Array) -> None:
        ends, ties = np.sort(self.ends[touched], 1), self.ties[touched]
        inside = ends[:, 0] == ends[:, 1]
        np.add.at(self.inner, ends[inside, 0], ties[inside, :_SUMS])
        ends, ties = ends[~inside], ties[~inside]
        codes = pair_codes(ends)
        order = np.argsort(codes, kind="stable")
        starts = np.flatnonzero(np.diff(codes[order], prepend=-1))
        ends, ties = ends[order[starts]], ties[order]
        ties = np.hstack([np.add.reduceat(ties[:, :_SUMS], starts), np.maximum.reduceat(ties[:, _SUMS:], starts)])
        larger_first = self.totals[ends[:, 0], SIZE] > self.totals[ends[:, 1], SIZE]
        ends[larger_first] = ends[larger_first, ::-1]
        unknown = np.full((len(ends), len(COMPARISONS)), np.nan, np.float32)
        self.ends, self.ties = np.vstack([self.ends[~touched], ends]), np.vstack([self.ties[~touched], ties])
        self.comparisons = np.vstack([self.comparisons[~touched], unknown])
        self.logits = np.pad(self.logits[~touched], (0, len(ends)))
        self.logits[self.ties_at(ends)] = np.nan


def _ties_of(scores: Array) -> Array:
    cosine, odds = scores[:, :1], scores[:, 1:].clip(-_CLIP, _CLIP)
    return np.hstack([np.ones_like(cosine), odds, cosine, 1 / (1 + np.exp(-odds)), odds, cosine])


def _background(links: Links, count: int) -> Array:
    """Each article's mean cosine to its neighbours, which is high in a crowd of look-alikes."""
    sums = np.bincount(links.pairs.ravel(), links.scores[:, 0].repeat(2), count)
    return sums / np.maximum(np.bincount(links.pairs.ravel(), minlength=count), 1)

"""Proposes merges and splits, and ranks them by the gain in LEA that an editor's answer is expected to bring."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import expit

from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.clustering.members import Edges
from matcher.clustering.weak_cuts import weakest_cut

Kind = Literal["merge", "split"]

# A cluster of fewer parts has no cut but those of one part, and finding a cut takes cubic time.
_CUT_PARTS = range(4, 500)
_LEAST_MATCHES = 0.25  # expected across two clusters, for their merge to be proposed
# These were chosen on the dense feeds' train splits; docs/review.md gives the formula.
_LEAST_GAIN, _LONE_ARTICLE, _SPLIT_SHARE, _DAMPING, _ACROSS_STORIES, _HALF_LIFE_DAYS = 0.05, 0.23, 0.6, 0.6, 1.6, 3
# The chance of a yes is a logistic regression on `Evidence.features`; `benchmarks/review.py --fit` gives the weights.
_WEIGHTS: dict[tuple[Level, Kind], list[float]] = {
    ("event", "merge"): [0.49, 0.13, 0.28, -1.05, -0.8, -0.36, 1.78, -0.35, -0.04, -0.15, -0.09],
    ("event", "split"): [-0.88, -1.1, -0.09, -0.19, -0.25, 0.52, -0.84, 0.82, 0.5, -0.34, -1.46],
    ("story", "merge"): [-0.67, 0.08, 0.52, -0.7, -0.31, 0.1, 1.01, 0.01, -0.13, 0.03, -0.55],
    ("story", "split"): [0.75, 0.13, -0.76, 0.74, 0.05, -0.18, -0.64, 0.17, -0.49, 0.23, 1.49],
}


class Graph(NamedTuple):
    """Articles, and the scored pairs among them. Each array has a value for each article."""

    keys: Array
    events: Array
    stories: Array
    ages: Array  # in days
    edges: Edges

    def clusters(self, level: Level) -> Array:
        return self.events if level == "event" else self.stories

    def parts(self, level: Level) -> Array:
        """What a split moves."""
        return self.keys if level == "event" else self.events


class Proposal(NamedTuple):
    level: Level
    clusters: tuple[int, ...]  # two to merge, the larger first; or one to split
    leaving: tuple[int, ...] = ()  # of a split: the keys of an event's articles, or the ids of a story's events

    @property
    def kind(self) -> Kind:
        return "split" if self.leaving else "merge"


class Evidence(NamedTuple):
    """Sums, with a row for each proposal."""

    larger: Array  # (proposals, 3): a side's articles, the matches that they are expected to have, and their ages
    smaller: Array  # the same; of a split, the side that leaves
    across: Array  # (proposals, 6): scored pairs, matching pairs, expected matches, cosine, the two log-odds

    def features(self) -> Array:
        scored, _, expected, *scores = self.across.T
        (a, a_matches, a_ages), (b, b_matches, b_ages) = self.smaller.T, self.larger.T
        days_apart = abs(a_ages / a - b_ages / b)
        logs = np.log(
            [a, b, scored + 0.5, expected + 0.01, a_matches / a + 0.1, b_matches / b + 0.1, days_apart + 0.25]
        )
        return np.stack([*(each / (scored + 0.5) for each in scores), *logs, np.ones(len(a))], 1)


class Ranked(NamedTuple):
    gain: float
    proposal: Proposal
    matching_pairs: int  # across its two sides


def ranked(graph: Graph) -> list[Ranked]:
    """The greatest expected gain first."""
    story_of, found = dict(zip(graph.events.tolist(), graph.stories.tolist(), strict=True)), []
    for level in LEVELS:
        for kind, (proposals, evidence) in candidates(graph, level).items():
            gains = expit(evidence.features() @ _WEIGHTS[level, kind]) * _gain_of_yes(kind, evidence)
            if (level, kind) == ("event", "merge"):  # it may mend the stories too
                gains[[len({story_of[event] for event in each.clusters}) > 1 for each in proposals]] *= _ACROSS_STORIES
            worthwhile = np.flatnonzero(gains >= _LEAST_GAIN)
            found += [Ranked(float(gains[at]), proposals[at], int(evidence.across[at, 1])) for at in worthwhile]
    return sorted(found, reverse=True)


def _gain_of_yes(kind: Kind, evidence: Evidence) -> Array:
    """Joining two pure sides adds 2ab / (a + b - 1) to LEA's sum of recalls; parting them adds it to precision."""
    (a, _, ages), b = evidence.smaller.T, evidence.larger[:, 0]
    # LEA leaves out an article that is alone, so giving it company adds a term to precision, and parting it drops one.
    pure, lone = 2 * a * b / (a + b - 1), _LONE_ARTICLE * np.add(a == 1, b == 1, dtype=float)
    gain = pure + lone if kind == "merge" else _SPLIT_SHARE * (pure - lone)
    # Large sides are seldom pure, and old news has few readers and attracts few more articles.
    return gain**_DAMPING * 0.5 ** (ages / a / _HALF_LIFE_DAYS)


def candidates(graph: Graph, level: Level) -> dict[Kind, tuple[list[Proposal], Evidence]]:
    pairs, scores = graph.edges
    odds, count = scores[:, 1 + LEVELS.index(level)], len(graph.keys)
    of_edges = np.column_stack([np.ones(len(odds)), odds > 0, expit(odds), scores.clip(-8, 8)])
    matches = np.bincount(pairs.ravel(), expit(odds).repeat(2), count)
    of_articles = np.column_stack([np.ones(count), matches, graph.ages])
    return {
        "merge": _merges(graph, level, of_articles, of_edges),
        "split": _splits(graph, level, of_articles, of_edges),
    }


def _totals(groups: Array, rows: Array, count: int) -> Array:
    return np.column_stack([np.bincount(groups, column, count) for column in rows.T]).astype(float)


def _merges(graph: Graph, level: Level, of_articles: Array, of_edges: Array) -> tuple[list[Proposal], Evidence]:
    """Every two clusters that some edges join."""
    ids, cluster_of = np.unique(graph.clusters(level), return_inverse=True)
    sides, ends = _totals(cluster_of, of_articles, len(ids)), np.sort(cluster_of[graph.edges.pairs], 1)
    codes, pair_of = np.unique(ends @ [len(ids), 1], return_inverse=True)
    across, (first, second) = _totals(pair_of, of_edges, len(codes)), np.divmod(codes, len(ids))
    kept = (first != second) & (across[:, 2] >= _LEAST_MATCHES)
    larger, smaller = np.where(sides[first, 0] >= sides[second, 0], [first, second], [second, first])[:, kept]
    proposals = [Proposal(level, pair) for pair in zip(ids[larger].tolist(), ids[smaller].tolist(), strict=True)]
    return proposals, Evidence(sides[larger], sides[smaller], across[kept])


def _splits(graph: Graph, level: Level, of_articles: Array, of_edges: Array) -> tuple[list[Proposal], Evidence]:
    """Each part alone, and each cluster's weakest cut."""
    ids, cluster_of = np.unique(graph.clusters(level), return_inverse=True)
    part_ids, firsts, part_of = np.unique(graph.parts(level), return_index=True, return_inverse=True)
    wholes, parts = _totals(cluster_of, of_articles, len(ids)), _totals(part_of, of_articles, len(part_ids))
    owner, ends = cluster_of[firsts], part_of[graph.edges.pairs]
    inside = owner[ends[:, 0]] == owner[ends[:, 1]]
    ends, of_edges = ends[inside], of_edges[inside]
    between = ends[:, 0] != ends[:, 1]
    of_parts = _totals(ends[between].ravel(), of_edges[between].repeat(2, 0), len(parts))
    alone = np.flatnonzero(2 * parts[:, 0] <= wholes[owner, 0])
    leaving, clusters = part_ids[alone, None].tolist(), owner[alone].tolist()
    smaller, across = [parts[alone]], [of_parts[alone]]
    for cluster in np.flatnonzero(np.isin(np.bincount(owner), _CUT_PARTS)):
        members, edges = np.flatnonzero(owner == cluster), np.flatnonzero(owner[ends[:, 0]] == cluster)
        own, weights = np.searchsorted(members, ends[edges]), np.zeros((len(members), len(members)))
        np.add.at(weights, tuple(own.T), of_edges[edges, 2])
        if len(cut := np.sort(weakest_cut(weights + weights.T, parts[members, 0]))) > 1:
            leaving.append(part_ids[members[cut]].tolist())
            clusters.append(cluster)
            smaller.append(parts[members[cut]].sum(0))
            across.append(of_edges[edges[np.isin(own, cut).sum(1) == 1]].sum(0))
    proposals = [
        Proposal(level, (each,), tuple(own)) for each, own in zip(ids[clusters].tolist(), leaving, strict=True)
    ]
    return proposals, Evidence(wholes[clusters] - np.vstack(smaller), np.vstack(smaller), np.vstack(across))

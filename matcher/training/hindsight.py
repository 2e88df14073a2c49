"""Clusters a labelled stream with hindsight, and notes what the judges should have answered."""

from collections import defaultdict
from collections.abc import Mapping
from math import isnan

import numpy as np

from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.clusterer import Score
from matcher.clustering.judges import Judge, Question
from matcher.hindsight.grouping import Grouping
from matcher.hindsight.members import Links, Members, distinct_pairs
from matcher.hindsight.neighbours import neighbours
from matcher.metrics import b_cubed
from matcher.options import ClusteringOptions
from matcher.training.streams import Stream
from matcher.weighing.document import Weigher

_SHARE_OF_OTHERS = 0.025  # of the ties that are neither end's best, which seldom decide anything


class Review:
    """The links are found and scored once, so that only the decisions are made again."""

    def __init__(self, stream: Stream, weigher: Weigher, score: Score, unsure_days: float = 0) -> None:
        self.stream, self._unsure_days = stream, unsure_days
        self._entries = sorted(stream.entries, key=lambda entry: (entry.time is None, entry.time or 0))
        documents = [weigher(entry.profile, entry.time) for entry in self._entries]
        members, options = Members.of(documents), ClusteringOptions()
        pairs = distinct_pairs(neighbours(members, range(len(documents)), options))

        def score_pairs(pairs: Array) -> Array:
            return score([(documents[a], documents[b]) for a, b in pairs.tolist()])

        self._group = Grouping(members, Links(pairs, score_pairs(pairs)), score_pairs, options)

    def f1(self, judges: Mapping[Question, Judge]) -> dict[Level, float]:
        found = self._group(judges)
        truth = [self.stream.truth[entry.key] for entry in self._entries]
        return {lv: b_cubed([item.label(lv) for item in truth], found[lv].tolist()).f1 for lv in self.stream.levels}

    def examples(self, judges: Mapping[Question, Judge], seed: int) -> dict[Level, Array]:
        """Rows of evidence, two targets, and how many articles' scores the answer would change."""
        rng = np.random.default_rng(seed)
        rows: dict[Level, list[list[float]]] = {level: [] for level in LEVELS}
        seen: set[tuple[object, ...]] = set()

        def note(level: Level, labels: Array, ends: Array, evidence: Array, verdicts: Array) -> None:
            if level == "story" and "story" not in self.stream.levels:
                return
            keys = defaultdict(list)
            for entry, label in zip(self._entries, labels.tolist(), strict=True):
                keys[label].append(entry.key)
            best = np.full(len(labels), -np.inf)
            np.maximum.at(best, ends.ravel(), verdicts.repeat(2))
            chosen = np.flatnonzero(
                (best[ends] == verdicts[:, None]).any(1) | (rng.random(len(ends)) < _SHARE_OF_OTHERS)
            )
            for tie, (a, b) in zip(chosen.tolist(), ends[chosen].tolist(), strict=True):
                sizes = len(keys[a]), len(keys[b])
                # Asked again only once a side has grown by half or more.
                if (question := (level, a, b, *(int(np.log2(size) * 2) for size in sizes))) not in seen:
                    seen.add(question)
                    target = self.stream.target(level, keys[a], keys[b], self._unsure_days)
                    if not all(map(isnan, target)):
                        rows[level].append([*evidence[tie].tolist(), *target, 2 / (1 / sizes[0] + 1 / sizes[1])])

        self._group(judges, observer=note)
        return {level: np.array(found, np.float32) for level, found in rows.items() if found}

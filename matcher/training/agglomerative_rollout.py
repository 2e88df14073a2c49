"""Clusters a labelled stream agglomeratively, and notes what the classifiers should have answered."""

from collections import defaultdict
from collections.abc import Mapping
from math import isnan

import numpy as np

from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.clusterer import Score
from matcher.clustering.agglomerative import AgglomerativeClustering
from matcher.clustering.classifiers import Classifier, Question
from matcher.clustering.members import Links, Members, distinct_pairs
from matcher.clustering.neighbours import neighbours
from matcher.metrics import b_cubed
from matcher.options import ClusteringOptions
from matcher.tfidf.document import Vectoriser
from matcher.training.streams import Stream

_SHARE_OF_OTHERS = 0.025  # of the ties that are neither end's best, which seldom decide anything


class AgglomerativeRollout:
    """The links are found and scored once, so that only the decisions are made again."""

    def __init__(self, stream: Stream, vectoriser: Vectoriser, score: Score, unsure_days: float = 0) -> None:
        self.stream, self._unsure_days = stream, unsure_days
        self._entries = sorted(stream.entries, key=lambda entry: (entry.time is None, entry.time or 0))
        documents = [vectoriser(entry.profile, entry.time) for entry in self._entries]
        members, options = Members.of(documents), ClusteringOptions()
        pairs = distinct_pairs(neighbours(members, range(len(documents)), options))

        def score_pairs(pairs: Array) -> Array:
            return score([(documents[a], documents[b]) for a, b in pairs.tolist()])

        self._group = AgglomerativeClustering(members, Links(pairs, score_pairs(pairs)), score_pairs, options)

    def f1(self, classifiers: Mapping[Question, Classifier]) -> dict[Level, float]:
        found = self._group(classifiers)
        truth = [self.stream.truth[entry.key] for entry in self._entries]
        return {lv: b_cubed([item.label(lv) for item in truth], found[lv].tolist()).f1 for lv in self.stream.levels}

    def examples(self, classifiers: Mapping[Question, Classifier], seed: int) -> dict[Level, Array]:
        """Rows of features, two targets, and how many articles' scores the answer would change."""
        rng = np.random.default_rng(seed)
        rows: dict[Level, list[list[float]]] = {level: [] for level in LEVELS}
        seen: set[tuple[object, ...]] = set()

        def note(level: Level, labels: Array, ends: Array, features: Array, logits: Array) -> None:
            if level == "story" and "story" not in self.stream.levels:
                return
            keys = defaultdict(list)
            for entry, label in zip(self._entries, labels.tolist(), strict=True):
                keys[label].append(entry.key)
            best = np.full(len(labels), -np.inf)
            np.maximum.at(best, ends.ravel(), logits.repeat(2))
            chosen = np.flatnonzero((best[ends] == logits[:, None]).any(1) | (rng.random(len(ends)) < _SHARE_OF_OTHERS))
            for tie, (a, b) in zip(chosen.tolist(), ends[chosen].tolist(), strict=True):
                sizes = len(keys[a]), len(keys[b])
                # Asked again only once a side has grown by half or more.
                if (question := (level, a, b, *(int(np.log2(size) * 2) for size in sizes))) not in seen:
                    seen.add(question)
                    target = self.stream.target(level, keys[a], keys[b], self._unsure_days)
                    if not all(map(isnan, target)):
                        rows[level].append([*features[tie].tolist(), *target, 2 / (1 / sizes[0] + 1 / sizes[1])])

        self._group(classifiers, observer=note)
        return {level: np.array(found, np.float32) for level, found in rows.items() if found}

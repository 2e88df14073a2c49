"""Clusters a labelled stream agglomeratively, and notes what the classifiers should have answered."""

from collections import defaultdict

import numpy as np

from matcher.arrays import Array
from matcher.article import Level
from matcher.clusterer import Score
from matcher.clustering.agglomerative import AgglomerativeClustering
from matcher.clustering.classifiers import Classifiers
from matcher.clustering.members import Links, Members, distinct_pairs
from matcher.clustering.neighbours import neighbours
from matcher.options import ClusteringOptions
from matcher.tfidf.document import Vectoriser
from matcher.tfidf.lexicon import Lexicon
from matcher.training.examples import Examples
from matcher.training.streams import Stream

_SHARE_OF_OTHERS = 0.025  # of the ties that are neither end's best, which seldom decide anything


class AgglomerativeRollout:
    """The links are found and scored once, so that only the decisions are made again."""

    def __init__(self, stream: Stream, lexicon: Lexicon, score: Score) -> None:
        self.stream, vectoriser = stream, Vectoriser(lexicon)
        entries = sorted(stream.entries, key=lambda entry: (entry.time is None, entry.time or 0))
        self._keys = [entry.key for entry in entries]
        documents = [vectoriser(entry.profile, entry.time) for entry in entries]
        members, options = Members.of(documents), ClusteringOptions()
        pairs = distinct_pairs(neighbours(members, range(len(documents)), options))

        def score_pairs(pairs: Array) -> Array:
            return score([(documents[a], documents[b]) for a, b in pairs.tolist()])

        self._group = AgglomerativeClustering(members, Links(pairs, score_pairs(pairs)), score_pairs, lexicon, options)

    def run(self, classifiers: Classifiers, examples: Examples | None = None) -> dict[Level, list[int]]:
        """Each article's clusters, in the stream's order."""
        rng = np.random.default_rng(0)
        seen: set[tuple[object, ...]] = set()

        def note(level: Level, labels: Array, ends: Array, features: Array, logits: Array) -> None:
            assert examples is not None
            keys = defaultdict(list)
            for key, label in zip(self._keys, labels.tolist(), strict=True):
                keys[label].append(key)
            best = np.full(len(labels), -np.inf)
            np.maximum.at(best, ends.ravel(), logits.repeat(2))
            chosen = np.flatnonzero((best[ends] == logits[:, None]).any(1) | (rng.random(len(ends)) < _SHARE_OF_OTHERS))
            for tie, (a, b) in zip(chosen.tolist(), ends[chosen].tolist(), strict=True):
                # Asked again only once a side has grown by half or more.
                question = level, a, b, (len(keys[a]) ** 2).bit_length(), (len(keys[b]) ** 2).bit_length()
                if question not in seen:
                    seen.add(question)
                    examples.add(level, keys[a], keys[b], features[tie])

        found = self._group(classifiers, observer=note if examples else None)
        return {level: labels[np.argsort(self._keys)].tolist() for level, labels in found.items()}

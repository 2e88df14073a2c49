"""Runs the real clusterers over a labelled stream, and notes what they were asked and what the answers should be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import isnan

import numpy as np

from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.clusterer import Clusterer, KeyPairs, Score, scored_edges
from matcher.clustering.agglomerative import AgglomerativeClustering
from matcher.clustering.classifiers import Classifiers
from matcher.clustering.cluster import Edge, Merge, Outcome, Placement
from matcher.clustering.features import Stage
from matcher.clustering.members import Edges, Members, distinct_pairs
from matcher.clustering.neighbours import neighbours
from matcher.options import ClusteringOptions
from matcher.retrieval.retriever import Candidates
from matcher.text.document import Document, Vectoriser, take_snapshot
from matcher.text.document_cache import DocumentCache
from matcher.text.lexicon import Lexicon
from matcher.text.snapshot import snapshot_is_due
from matcher.training.labels import Target
from matcher.training.memory import MemoryArchive
from matcher.training.streams import Stream

_HEAVIEST = 64
BATCH = 256
_Asked = tuple[Stage, Level, int, int, int, Array]
_SHARE_OF_OTHERS = 0.025  # of the aggregated edges that are neither end's best, which seldom decide anything


class Examples:
    """A row is features, two targets and a weight."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._rows: dict[Level, list[Array]] = {level: [] for level in LEVELS}

    def add(self, level: Level, first: Sequence[int], second: Sequence[int], features: Array) -> None:
        """Of two clusters' keys. The more articles' scores the answer would change, the more it weighs."""
        weight = min(2 / (1 / len(first) + 1 / len(second)), _HEAVIEST)
        first, second = self._stream.known(first), self._stream.known(second)
        if first and second and (level == "event" or "story" in self._stream.levels):
            target = self._stream.target(level, first, second)
            if not all(map(isnan, target)):
                self._rows[level].append(np.append(features, [*target, weight]))

    def by_level(self) -> dict[Level, Array]:
        return {level: np.array(rows, np.float32) for level, rows in self._rows.items() if rows}


@dataclass(slots=True)
class Notes:
    clusters: dict[Level, list[int]] = field(default_factory=dict)
    candidates: list[Candidates] = field(default_factory=list)
    pairs: list[tuple[Document, Document, Target]] = field(default_factory=list)


class Rollout:
    """Pair scores are kept between runs, so that only the decisions are made again."""

    def __init__(self, stream: Stream, lexicon: Lexicon, score: Score) -> None:
        self.stream = stream
        self._lexicon, self._score = lexicon, score
        self.edges: dict[tuple[int, int], Edge] = {}

    def run(
        self,
        classifiers: Classifiers,
        options: ClusteringOptions,
        *,
        pairs: bool = False,
        examples: Examples | None = None,
    ) -> Notes:
        """`pairs` asks for examples to train the pair network on, and `examples` takes those for the classifiers."""
        notes, archive, snapshot_at = Notes(), MemoryArchive(), 0
        clusterer = Clusterer(Vectoriser(self._lexicon), classifiers, options)
        members: dict[Level, dict[int, list[int]]] = {level: defaultdict(list) for level in LEVELS}
        for start in range(0, len(self.stream.entries), BATCH):
            if snapshot_is_due(snapshot_at, start):
                snapshot = take_snapshot(entry.profile for entry in archive.snapshot_sample())
                clusterer, snapshot_at = Clusterer(Vectoriser(self._lexicon, snapshot), classifiers, options), start
            entries = self.stream.entries[start : start + BATCH]
            asked: list[_Asked] = []
            observer = (lambda *question, asked=asked: asked.append(question)) if examples else None
            outcome = clusterer.cluster(archive, entries, [e.key for e in entries], self._scored, observer=observer)
            notes.candidates += [
                Candidates(step.original, [edge.other for edge in outcome.edges.get(step.key, ())])
                for step in outcome.steps
                if isinstance(step, Placement)
            ]
            if pairs:
                self._note_pairs(notes, clusterer, outcome)
            if examples:
                _note_questions(examples, asked, outcome, members)
            archive.store(entries, outcome)
        notes.clusters = {level: [archive.cluster_of(level, e.key) for e in self.stream.entries] for level in LEVELS}
        return notes

    def _scored(self, pairs: KeyPairs, documents: DocumentCache) -> list[Edge]:
        missing = [pair for pair in pairs if pair not in self.edges]
        self.edges.update(zip(missing, scored_edges(self._score, missing, documents), strict=True))
        return [self.edges[pair] for pair in pairs]

    def _note_pairs(self, notes: Notes, clusterer: Clusterer, outcome: Outcome) -> None:
        for key, edges in outcome.edges.items():
            for other in self.stream.known([edge.other for edge in edges]) if self.stream.known([key]) else ():
                target = self.stream.target("event", [key], [other])
                if not all(map(isnan, target)):
                    notes.pairs.append((clusterer.documents[key], clusterer.documents[other], target))


def _note_questions(
    examples: Examples, asked: list[_Asked], outcome: Outcome, members: dict[Level, dict[int, list[int]]]
) -> None:
    """Replays the steps, to know each cluster's members at the moment of each question."""
    waiting = defaultdict(list)
    for question in asked:
        waiting[question[2]].append(question)
    for done in range(len(outcome.steps) + 1):
        for stage, level, _, first, second, features in waiting[done]:
            examples.add(level, [first] if stage == "join" else members[level][first], members[level][second], features)
        for step in outcome.steps[done : done + 1]:
            if isinstance(step, Merge):
                members[step.level][step.heir] += members[step.level].pop(step.absorbed)
            elif step.original is None:
                members["event"][step.event].append(step.key)
                members["story"][step.story].append(step.key)


class AgglomerativeRollout:
    """The edges are found and scored once, so that only the decisions are made again."""

    def __init__(self, stream: Stream, lexicon: Lexicon, score: Score) -> None:
        self.stream, vectoriser = stream, Vectoriser(lexicon)
        entries = sorted(stream.entries, key=lambda entry: (entry.time is None, entry.time or 0))
        self._keys = [entry.key for entry in entries]
        documents = [vectoriser(entry.profile, entry.time) for entry in entries]
        members, options = Members.of(documents), ClusteringOptions()
        pairs = distinct_pairs(neighbours(members, range(len(documents)), options))

        def score_pairs(pairs: Array) -> Array:
            return score([(documents[a], documents[b]) for a, b in pairs.tolist()])

        self._group = AgglomerativeClustering(members, Edges(pairs, score_pairs(pairs)), score_pairs, lexicon, options)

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
            for edge, (a, b) in zip(chosen.tolist(), ends[chosen].tolist(), strict=True):
                # Asked again only once a side has grown by half or more.
                question = level, a, b, (len(keys[a]) ** 2).bit_length(), (len(keys[b]) ** 2).bit_length()
                if question not in seen:
                    seen.add(question)
                    examples.add(level, keys[a], keys[b], features[edge])

        found = self._group(classifiers, observer=note if examples else None)
        return {level: labels[np.argsort(self._keys)].tolist() for level, labels in found.items()}

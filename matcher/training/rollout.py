"""Runs the real clusterer over a labelled stream, and notes what it was asked and what the answers should have been."""

from collections import defaultdict
from dataclasses import dataclass, field
from math import isnan

from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.clusterer import Clusterer, KeyPairs, Score, scored_links
from matcher.clustering.classifiers import Classifiers
from matcher.clustering.cluster import Link, Merge, Outcome, Placement
from matcher.clustering.features import Stage
from matcher.options import ClusteringOptions
from matcher.retrieval.retriever import Candidates
from matcher.tfidf.cache import DocumentCache
from matcher.tfidf.document import Document, Vectoriser, take_snapshot
from matcher.tfidf.lexicon import Lexicon
from matcher.tfidf.snapshot import snapshot_is_due
from matcher.training.examples import Examples
from matcher.training.labels import Target
from matcher.training.memory import MemoryArchive
from matcher.training.streams import Stream

BATCH = 256
_Asked = tuple[Stage, Level, int, int, int, Array]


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
        self.links: dict[tuple[int, int], Link] = {}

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
                Candidates(step.original, [link.other for link in outcome.links.get(step.key, ())])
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

    def _scored(self, pairs: KeyPairs, documents: DocumentCache) -> list[Link]:
        missing = [pair for pair in pairs if pair not in self.links]
        self.links.update(zip(missing, scored_links(self._score, missing, documents), strict=True))
        return [self.links[pair] for pair in pairs]

    def _note_pairs(self, notes: Notes, clusterer: Clusterer, outcome: Outcome) -> None:
        for key, links in outcome.links.items():
            for other in self.stream.known([link.other for link in links]) if self.stream.known([key]) else ():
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

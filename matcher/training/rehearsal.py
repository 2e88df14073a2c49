"""Runs the real clusterer over a labelled stream, and notes what it was asked and what the answers should have been."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan

import numpy as np

from matcher.archive import Entry
from matcher.article import LEVELS, Level
from matcher.clusterer import Clusterer, Score
from matcher.clustering.cluster import Link, Merge, Outcome
from matcher.clustering.judges import Judge, Question
from matcher.metrics import b_cubed
from matcher.options import ClusteringOptions
from matcher.retrieval.retriever import Candidates
from matcher.training.labels import UNKNOWN, relation
from matcher.training.memory import MemoryArchive
from matcher.training.streams import Stream
from matcher.weighing.document import Document, Weigher, take_snapshot
from matcher.weighing.lexicon import Lexicon
from matcher.weighing.snapshot import snapshot_is_due

BATCH = 256
_MEMBERS_COMPARED = 12
Target = tuple[float, float]  # same event, same story; see `relation`
_Asked = tuple[Question, int, int, int, tuple[float, ...]]


@dataclass(slots=True)
class Notes:
    clusters: dict[Level, list[int]] = field(default_factory=dict)
    candidates: list[Candidates] = field(default_factory=list)
    pairs: list[tuple[Document, Document, Target]] = field(default_factory=list)
    questions: dict[Question, list[tuple[float, ...]]] = field(default_factory=lambda: defaultdict(list))  # + Target


class Rehearsal:
    """Pair scores are kept between runs, so that only the decisions are made again."""

    def __init__(self, stream: Stream, lexicon: Lexicon, score: Score, unsure_days: float = 0) -> None:
        self.stream = stream
        self._lexicon, self._score, self._unsure_days = lexicon, score, unsure_days
        self._links: dict[tuple[int, int], Link] = {}

    def run(
        self, judges: Mapping[Question, Judge], options: ClusteringOptions, *, pairs: bool = False, learn: bool = False
    ) -> Notes:
        """`pairs` and `learn` ask for examples to train the pair network and the judges on."""
        notes, archive, snapshot_at = Notes(), MemoryArchive(), 0
        clusterer = Clusterer(Weigher(self._lexicon), judges, options)
        members: dict[Level, dict[int, list[int]]] = {level: defaultdict(list) for level in LEVELS}
        for start in range(0, len(self.stream.entries), BATCH):
            if snapshot_is_due(snapshot_at, start):
                snapshot = take_snapshot(entry.profile for entry in archive.snapshot_sample())
                clusterer, snapshot_at = Clusterer(Weigher(self._lexicon, snapshot), judges, options), start
            entries = self.stream.entries[start : start + BATCH]
            candidates = clusterer.retriever.retrieve(archive, entries)
            links = self._scored(clusterer, entries, candidates)
            asked: list[_Asked] = []
            observer = (lambda *question, asked=asked: asked.append(question)) if learn else None
            outcome = clusterer.decide(archive, entries, candidates, links, [e.key for e in entries], observer)
            notes.candidates += candidates
            if pairs:
                self._note_pairs(notes, clusterer, outcome)
            if learn:
                self._note_questions(notes, asked, outcome, members)
            archive.store(entries, outcome)
            clusterer.remember(archive, outcome)
        notes.clusters = {level: [archive.cluster_of(level, e.key) for e in self.stream.entries] for level in LEVELS}
        return notes

    def f1(self, notes: Notes, level: Level) -> float:
        return b_cubed([item.label(level) for item in self.stream.truth], notes.clusters[level]).f1

    def _scored(self, clusterer: Clusterer, entries: Sequence[Entry], found: Sequence[Candidates]) -> list[list[Link]]:
        wanted = [[(entry.key, other) for other in each.keys] for entry, each in zip(entries, found, strict=True)]
        missing = [Candidates(None, [pair[1] for pair in own if pair not in self._links]) for own in wanted]
        for entry, links in zip(entries, clusterer.score(entries, missing, self._score), strict=True):
            self._links |= {(entry.key, link.other): link for link in links}
        return [[self._links[pair] for pair in own] for own in wanted]

    def _note_pairs(self, notes: Notes, clusterer: Clusterer, outcome: Outcome) -> None:
        for key, links in outcome.links.items():
            for link in links:
                target = self._target([key], [link.other])
                if not all(map(isnan, target)):
                    notes.pairs.append((clusterer.documents[key], clusterer.documents[link.other], target))

    def _note_questions(
        self, notes: Notes, asked: list[_Asked], outcome: Outcome, members: dict[Level, dict[int, list[int]]]
    ) -> None:
        """Replays the steps, to know each cluster's members at the moment of each question."""
        waiting = defaultdict(list)
        for question in asked:
            waiting[question[1]].append(question)
        for done in range(len(outcome.steps) + 1):
            for name, _, first, second, row in waiting[done]:
                own = members["event" if name.endswith("event") else "story"]
                target = self._target([first] if name.startswith("join") else own[first], own[second])
                target = target if name.endswith("event") else (UNKNOWN, target[1])
                if not all(map(isnan, target)):
                    notes.questions[name].append(row + target)
            for step in outcome.steps[done : done + 1]:
                if isinstance(step, Merge):
                    members[step.level][step.heir] += members[step.level].pop(step.absorbed)
                elif step.original is None:
                    members["event"][step.event].append(step.key)
                    members["story"][step.story].append(step.key)

    def _target(self, first: list[int], second: list[int]) -> Target:
        """The share of pairs across two groups that match, where at least half are known."""
        truth = self.stream.truth
        first, second = (group[:: 1 + len(group) // _MEMBERS_COMPARED] for group in (first, second))
        undated = self.stream.entries[first[0]].time is None
        relations = [relation(truth[a], truth[b], self._unsure_days, undated) for a in first for b in second]
        if len(relations) == 1:
            return relations[0]
        events = [0 if story == 0 else event for event, story in relations]
        event, story = (_known_mean(values) for values in (events, [story for _, story in relations]))
        # Counting only the zeros that follow from the story would teach that such clusters are never one event.
        return UNKNOWN if all(isnan(event) for event, _ in relations) else event, story


def _known_mean(values: Sequence[float]) -> float:
    known = [value for value in values if not isnan(value)]
    return float(np.mean(known)) if 2 * len(known) >= len(values) else UNKNOWN

"""What ingesting, publishing, importing feeds, matching and evaluating return. These types are public."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING

from matcher.article import Level
from matcher.metrics import Agreement
from streams.sources.refusals import Refusal

if TYPE_CHECKING:
    from streams.sources.source import Source

_KEPT = 100


@dataclass(slots=True)
class Report:
    refused: int = 0
    refusals: list[Refusal] = field(default_factory=list)  # the latest hundred; the database gets them all
    noted: int = 0
    notes: list[str] = field(default_factory=list)  # the latest hundred: the columns used, dates left unread, ...
    read: int = 0  # records; those of files are all read before the first is clustered
    share_done: float | None = None  # of the input, where its size is known

    def refuse(self, refusals: Sequence[Refusal], count: int | None = None) -> None:
        self.refused += len(refusals) if count is None else count
        self.refusals = [*self.refusals, *refusals][-_KEPT:]

    def follow(self, source: "Source") -> None:
        self.read, self.share_done = source.read, source.share_done
        while source.notes:
            self.noted += 1
            self.notes = [*self.notes[1 - _KEPT :], source.notes.popleft()]

    def counts(self) -> dict[str, int]:
        names = [each.name for each in fields(self)[len(fields(Report)) :]]
        return {name: getattr(self, name) for name in (*names, "refused")}


@dataclass(slots=True)
class IngestReport(Report):
    new: int = 0
    repeated: int = 0
    updated: int = 0

    def add(self, other: "IngestReport") -> None:
        self.new += other.new
        self.repeated += other.repeated
        self.updated += other.updated
        self.refuse(other.refusals, other.refused)


@dataclass(slots=True)
class PublishReport(Report):
    published: int = 0


@dataclass(slots=True)
class FeedImport:
    added: int = 0
    repeated: int = 0  # stored already
    refusals: list[str] = field(default_factory=list)  # each a URL and the reason


@dataclass(frozen=True, slots=True)
class Concept:
    """A vertex of the pair's concept graph."""

    name: str
    similarity: float  # TF-IDF cosine of the two articles' sentences on it
    sentences_a: list[str]
    sentences_b: list[str]
    edges: list[float]  # its weight to each concept of the match, in their order


@dataclass(frozen=True, slots=True)
class Match:
    same_event: float
    same_story: float
    repost: bool
    cosine: float
    days_apart: float | None
    model: str
    concepts: list[Concept]
    graph_same_event: float | None = None  # where the headline model was asked: the scores before its answer
    graph_same_story: float | None = None


@dataclass(frozen=True, slots=True)
class Evaluation:
    """One level's result, on articles or on pairs."""

    level: Level
    count: int  # of labelled articles, or pairs
    pairwise: Agreement
    b_cubed: Agreement | None = None  # for articles
    accuracy: float | None = None  # for pairs
    scorer: str | None = None  # for pairs: graph, or headline model
    lea: Agreement | None = None  # for articles: LEA without singletons
    purity: float | None = None  # for articles: of the 20 largest stories; not given for events


@dataclass(frozen=True, slots=True)
class Calibration:
    level: Level
    setting: str
    value: float
    f1_before: float  # on the sample, at breadth 0
    f1_after: float

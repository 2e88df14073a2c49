"""What `match`, `evaluate` and `calibrate` return. They are public, so this imports nothing slow."""

from dataclasses import dataclass

from matcher.article import Level
from matcher.metrics import Agreement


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

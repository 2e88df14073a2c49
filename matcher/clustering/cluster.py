"""Events and stories as the matcher keeps them, and the steps that change them."""

import struct
from dataclasses import dataclass, field
from math import exp, nan
from typing import Literal, NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.article import Level
from matcher.errors import refuse_newer
from matcher.text import profile

FORMAT = 1
_HEADER = struct.Struct("<HHHH")  # the format, the profiler's id less one, and two lengths
Decision = Literal["repost", "joined_event", "joined_story", "new_story"]


class Centroid(NamedTuple):
    """The mean of a cluster's documents, cut to its heaviest terms."""

    terms: Array  # sorted hashes
    values: Array  # per term: weight, lead weight, share of members that use it, share that use it as a name
    embedding: Array

    def to_bytes(self) -> bytes:
        header = _HEADER.pack(FORMAT, profile.profiler_id() - 1, len(self.terms), len(self.embedding))
        return header + self.terms.tobytes() + np.append(self.values, self.embedding).astype("<f2").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Centroid | None":
        """None for one from another profiler: the central article stands in until `recluster` makes it again."""
        version, profiler, count, _ = _HEADER.unpack_from(data)
        refuse_newer("a centroid", version, FORMAT)
        if profiler + 1 != profile.profiler_id():
            return None
        terms = np.frombuffer(data, "<u4", count, _HEADER.size).copy()
        floats = np.frombuffer(data, "<f2", offset=_HEADER.size + 4 * count).astype(np.float32)
        return cls(terms, floats[: 4 * count].reshape(count, 4), floats[4 * count :])


@dataclass(slots=True)
class Cluster:
    id: int
    central: int  # the key of the article that gives it its title
    latest: int  # the key of its last original to arrive
    last_arrival: int
    first_at: int | None
    last_at: int | None
    originals: int = 1
    articles: int = 1
    events: int = 1
    story: int | None = None  # an event's story
    centroid: Centroid | None = None  # not stored for a cluster of one, whose article says the same

    def cover(self, *times: int | None) -> None:
        known = [time for time in (self.first_at, self.last_at, *times) if time is not None]
        if known:
            self.first_at, self.last_at = min(known), max(known)


class Edge(NamedTuple):
    """How an article scored against an earlier one. All after the cosine are log-odds."""

    other: int
    cosine: float
    event: float
    story: float
    graph_event: float = nan  # where the headline model was asked: the two before its answer
    graph_story: float = nan


def probability(log_odds: float) -> float:
    return 1 / (1 + exp(-max(log_odds, -50)))


class Placement(NamedTuple):
    key: int
    event: int
    story: int
    decision: Decision
    original: int | None = None
    event_probability: float | None = None  # of the event that it joined, or else of the best
    story_probability: float | None = None
    runner_up: int | None = None  # an article of the best cluster that it did not join, at the level that decided
    runner_up_probability: float | None = None


class Merge(NamedTuple):
    level: Level
    absorbed: int
    heir: int


@dataclass(slots=True)
class Outcome:
    """What a batch did. A step's ids are those of its moment: a later step may merge them away."""

    steps: list[Placement | Merge] = field(default_factory=list)
    edges: dict[int, list[Edge]] = field(default_factory=dict)
    changed: dict[Level, dict[int, Cluster]] = field(default_factory=lambda: {"event": {}, "story": {}})
    heirs: dict[Level, dict[int, int]] = field(default_factory=lambda: {"event": {}, "story": {}})

    def resolve(self, level: Level, cluster_id: int) -> int:
        while cluster_id in self.heirs[level]:
            cluster_id = self.heirs[level][cluster_id]
        return cluster_id

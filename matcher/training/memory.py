"""An archive in memory, for rollouts."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import numpy as np

from matcher.archive import KeyedProfile, Stretch
from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.clustering.cluster import Cluster, Outcome, Placement
from matcher.clustering.constraints import CannotLinks
from matcher.text.snapshot import SAMPLE


def _within(stretch: Stretch, time: int | None, arrival: int) -> bool:
    if stretch.axis == "time":
        return time is not None and stretch.start <= time < stretch.stop
    return stretch.start <= arrival < stretch.stop and (stretch.axis == "arrival" or time is None)


class MemoryArchive:
    def __init__(self) -> None:
        self._originals: dict[int, KeyedProfile] = {}
        self._first_event: dict[int, int] = {}
        self._clusters: dict[Level, dict[int, Cluster]] = {"event": {}, "story": {}}
        self._merges = Outcome()

    def store(self, entries: Sequence[KeyedProfile], outcome: Outcome) -> None:
        self._originals |= {entry.key: entry for entry in entries if entry.key in outcome.edges}
        self._first_event |= {step.key: step.event for step in outcome.steps if isinstance(step, Placement)}
        for level in LEVELS:
            self._clusters[level] |= outcome.changed[level]
            self._merges.heirs[level] |= outcome.heirs[level]
            for absorbed in outcome.heirs[level]:
                del self._clusters[level][absorbed]

    def cluster_of(self, level: Level, key: int) -> int:
        event = self._merges.resolve("event", self._first_event[key])
        return event if level == "event" else self._merges.resolve("story", self._clusters["event"][event].story or 0)

    def snapshot_sample(self) -> list[KeyedProfile]:
        return [self._originals[story.central] for story in self._clusters["story"].values()][-SAMPLE:]

    def arrivals_in(self, stretch: Stretch) -> Array:
        inside = (entry for entry in self._originals.values() if _within(stretch, entry.time, entry.arrival))
        return np.array(sorted((entry.key, entry.arrival) for entry in inside), np.int64).reshape(-1, 2)

    def stories_in(self, stretch: Stretch, limit: int) -> Iterable[Cluster]:
        found = [s for s in self._clusters["story"].values() if _within(stretch, s.last_at, s.last_arrival)]
        return sorted(found, key=lambda story: (story.originals, story.id))[-limit:]

    def entries(self, keys: Collection[int]) -> Iterable[KeyedProfile]:
        return [self._originals[key] for key in keys if key in self._originals]

    def event_ids(self, keys: Collection[int]) -> dict[int, int]:
        return {key: self.cluster_of("event", key) for key in keys if key in self._first_event}

    def clusters(self, level: Level, ids: Collection[int]) -> dict[int, Cluster]:
        found = {each: replace(self._clusters[level][each]) for each in ids if each in self._clusters[level]}
        for cluster in found.values():
            if cluster.story is not None:
                cluster.story = self._merges.resolve("story", cluster.story)
        return found

    def cannot_links(self, story_ids: Collection[int]) -> dict[Level, CannotLinks]:
        return {level: CannotLinks(set(), set()) for level in LEVELS}

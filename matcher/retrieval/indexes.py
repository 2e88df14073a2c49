"""The index of recent articles, and the index with one entry per story, which reaches much further back."""

import logging
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from matcher.archive import ARTICLE_SHARD, STORY_SHARD, Archive, KeyedProfile, Stretch
from matcher.arrays import Array
from matcher.article import DAY
from matcher.clustering.centroids import WEIGHT
from matcher.clustering.cluster import Centroid, Cluster
from matcher.retrieval.segments import SegmentedShard, SegmentFolder
from matcher.retrieval.shards import Shard, ShardedIndex, ShardId
from matcher.retrieval.vectors import Queries, Vector, vector

log = logging.getLogger(__name__)

UNDATED_REACH = 10_000
_LOGGED_EVERY = 100_000  # articles
# A busy feed starts more stories in a month than can be searched for years; the largest stay.
SHARD_CAPACITY = 4000
_UNDATED_REACH = 3 * STORY_SHARD["undated"]


class ArticleIndex:
    def __init__(
        self, window_days: int, vector_of: Callable[[KeyedProfile], Vector], folder: SegmentFolder | None
    ) -> None:
        self._window_days, self._vector_of, self._folder = window_days, vector_of, folder
        self._index = ShardedIndex(ARTICLE_SHARD, partial(SegmentedShard, folder=folder))
        self._swept: set[Path | None] | None = None  # the files that were in use at the last sweep

    def __len__(self) -> int:
        return len(self._index)

    @property
    def nbytes(self) -> int:
        return self._index.nbytes

    def search(self, archive: Archive, entries: Sequence[KeyedProfile], queries: Queries) -> None:
        """Searches the stored articles in each query's window."""
        reaches = [self._reach(entry) for entry in entries]
        self._index.search(queries, reaches, entries[0].arrival, partial(self._load, archive))
        used = {segment.file for shard in self._index.all_loaded() for segment in shard.segments}
        if self._folder and used != self._swept:
            self._folder.sweep(used)
            self._swept = used

    def _load(self, archive: Archive, stretch: Stretch) -> None:
        def terms_of(key: int) -> Array | None:
            return next((self._vector_of(entry).terms for entry in archive.entries([key])), None)

        shards = {each: self._index.loaded(each) for each in self._index.shard_ids(stretch)}
        wanted = archive.arrivals_in(stretch)
        for shard in shards.values():
            assert shard is not None
            wanted = shard.open(wanted, terms_of)
        for done, entry in enumerate(archive.entries(wanted[:, 0].tolist()), 1):
            position = entry.time if stretch.axis == "time" and entry.time is not None else entry.arrival
            shard = shards[self._index.shard_id(stretch.axis, position)]
            assert shard is not None
            shard.add_arrival(entry.key, entry.arrival, self._vector_of(entry))
            shard.seal_if_full()
            if done % _LOGGED_EVERY == 0:
                log.warning("building the index from the database: %s of %s articles", f"{done:,}", f"{len(wanted):,}")

    def add(self, entry: KeyedProfile, vector: Vector) -> None:
        """Shards that are not loaded will read the article from the archive when they are."""
        place = self._index.shard_id
        own = place("undated", entry.arrival) if entry.time is None else place("time", entry.time)
        for shard_id in (own, place("arrival", entry.arrival)):
            if (shard := self._index.loaded(shard_id)) is not None:
                shard.add_arrival(entry.key, entry.arrival, vector)

    def remove(self, keys: Collection[int]) -> None:
        self._index.remove(keys)

    def _reach(self, entry: KeyedProfile) -> list[Stretch]:
        recent = max(0, entry.arrival - UNDATED_REACH), entry.arrival + 1
        if entry.time is None:
            return [Stretch("arrival", *recent)]
        window = self._window_days * DAY
        return [Stretch("time", entry.time - window, entry.time + window + 1), Stretch("undated", *recent)]


class BatchIndex:
    """Lets the articles of one batch find those before them, by exact cosine."""

    def __init__(self, entries: Sequence[KeyedProfile], vectors: Sequence[Vector]) -> None:
        self._shard = Shard()
        for entry, own in zip(entries, vectors, strict=True):
            self._shard.add(entry.key, own)
        days = np.array([np.nan if entry.time is None else entry.time // DAY for entry in entries])
        self._days_apart = np.nan_to_num(abs(days[:, None] - days))

    def search(self, queries: Queries, least_days: int, most_days: int) -> None:
        rows = np.arange(len(self._days_apart))
        wanted = (rows < rows[:, None]) & (least_days <= self._days_apart) & (self._days_apart <= most_days)
        self._shard.search_slots(queries, rows, np.where(wanted, rows, -1))


class Indexed(NamedTuple):
    shard_id: ShardId
    originals: int
    anchors: tuple[int, ...]  # the articles that speak for the story


class StoryIndex:
    def __init__(self, window_days: int, centroids: Callable[[Archive, list[Cluster]], Iterable[Centroid]]) -> None:
        self._window = window_days * DAY
        self._centroids = centroids
        self._index = ShardedIndex(STORY_SHARD, lambda _: Shard())
        self._stories: dict[int, Indexed] = {}

    def __len__(self) -> int:
        return len(self._index)

    def search(self, archive: Archive, entries: Sequence[KeyedProfile], queries: Queries) -> None:
        def load(stretch: Stretch) -> None:
            width = STORY_SHARD[stretch.axis]
            for start in range(stretch.start, stretch.stop, width):
                self.put(archive, archive.stories_in(Stretch(stretch.axis, start, start + width), SHARD_CAPACITY))

        self._index.search(queries, [self._reach(entry) for entry in entries], entries[0].arrival, load)
        if len(self._stories) > 2 * len(self._index):
            self._stories = {
                story: known for story, known in self._stories.items() if self._index.loaded(known.shard_id) is not None
            }

    def anchors(self, story_id: int) -> tuple[int, ...]:
        return self._stories[story_id].anchors

    def put(self, archive: Archive, stories: Iterable[Cluster]) -> None:
        """Add stories, or replace what was known of them."""
        stories = list(stories)
        self.remove(story.id for story in stories)
        stories = [story for story in stories if self._index.loaded(self._shard_id(story)) is not None]
        for story, centroid in zip(stories, self._centroids(archive, stories), strict=True):
            shard = self._index.loaded(self._shard_id(story))
            assert shard is not None
            shard.add(story.id, vector(centroid.terms, centroid.values[:, WEIGHT]))
            anchors = tuple(dict.fromkeys((story.central, story.latest)))
            self._stories[story.id] = Indexed(self._shard_id(story), story.originals, anchors)
        for shard_id in {self._shard_id(story) for story in stories}:
            shard = self._index.loaded(shard_id)
            if shard is not None and len(shard) > SHARD_CAPACITY:
                by_size = sorted(shard.keys(), key=lambda story: (self._stories[story].originals, story))
                self.remove(by_size[:-SHARD_CAPACITY])

    def remove(self, story_ids: Iterable[int]) -> None:
        for story_id in story_ids:
            known = self._stories.pop(story_id, None)
            if known and (shard := self._index.loaded(known.shard_id)) is not None:
                shard.remove(story_id)

    def _shard_id(self, story: Cluster) -> ShardId:
        if story.last_at is None:
            return self._index.shard_id("undated", story.last_arrival)
        return self._index.shard_id("time", story.last_at)

    def _reach(self, entry: KeyedProfile) -> list[Stretch]:
        reach = [Stretch("undated", max(0, entry.arrival - _UNDATED_REACH), entry.arrival + 1)]
        if entry.time is not None:
            reach.append(Stretch("time", entry.time - self._window, entry.time + self._window + 1))
        return reach

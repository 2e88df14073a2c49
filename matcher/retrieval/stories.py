"""The index with one entry per story, which reaches much further back than the articles' does."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from matcher.archive import STORY_SHARD, Archive, Entry, Stretch
from matcher.article import DAY
from matcher.clustering.centroids import WEIGHT
from matcher.clustering.cluster import Centroid, Cluster
from matcher.retrieval.sharded_index import ShardedIndex, ShardId
from matcher.retrieval.vectors import Queries, vector

# A busy feed starts more stories in a month than can be searched for years; the largest stay.
SHARD_CAPACITY = 4000
_UNDATED_REACH = 3 * STORY_SHARD["undated"]


class Indexed(NamedTuple):
    shard_id: ShardId
    originals: int
    anchors: tuple[int, ...]  # the articles that speak for the story


class StoryIndex:
    def __init__(self, window_days: int, centroids: Callable[[Archive, list[Cluster]], Iterable[Centroid]]) -> None:
        self._window = window_days * DAY
        self._centroids = centroids
        self._index = ShardedIndex(STORY_SHARD)
        self._stories: dict[int, Indexed] = {}

    def __len__(self) -> int:
        return len(self._index)

    def search(self, archive: Archive, entries: Sequence[Entry], queries: Queries) -> None:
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

    def _reach(self, entry: Entry) -> list[Stretch]:
        reach = [Stretch("undated", max(0, entry.arrival - _UNDATED_REACH), entry.arrival + 1)]
        if entry.time is not None:
            reach.append(Stretch("time", entry.time - self._window, entry.time + self._window + 1))
        return reach

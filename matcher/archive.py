"""What the matcher needs to read of one language's past. The database provides it; training keeps one in memory."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple, Protocol

from matcher.arrays import Array
from matcher.article import DAY, Level
from matcher.clustering.cluster import Cluster
from matcher.clustering.constraints import CannotLinks
from matcher.text.profile import Profile

Axis = Literal["time", "arrival", "undated"]  # undated counts arrivals too, but holds only what has no date


class KeyedProfile(NamedTuple):
    key: int
    arrival: int  # its position in its language's stream
    time: int | None
    profile: Profile


class Stretch(NamedTuple):
    """Times or arrival numbers from `start` up to, and not including, `stop`."""

    axis: Axis
    start: int
    stop: int


ARTICLE_SHARD: dict[Axis, int] = {"time": DAY, "arrival": 2048, "undated": 2048}
STORY_SHARD: dict[Axis, int] = {"time": 32 * DAY, "undated": 8192}


class Archive(Protocol):
    def arrivals_in(self, stretch: Stretch) -> Array:
        """Rows of key and arrival, in order of key, for the placed articles that are not reposts."""

    def stories_in(self, stretch: Stretch, limit: int) -> Iterable[Cluster]:
        """The largest, then newest, of the stories whose last article lies in the stretch."""

    def entries(self, keys: Collection[int]) -> Iterable[KeyedProfile]:
        """Those of these articles that are placed originals."""

    def event_ids(self, keys: Collection[int]) -> dict[int, int]: ...

    def clusters(self, level: Level, ids: Collection[int]) -> dict[int, Cluster]:
        """Those of these clusters that still have articles."""

    def cannot_links(self, story_ids: Collection[int]) -> dict[Level, CannotLinks]:
        """What editors have set between these stories, and between their events."""

"""What one language's window should look like, under its old ids."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from matcher.article import LEVELS, Level
from matcher.clustering.agglomerative import AgglomerativeClustering
from matcher.clustering.constraints import CorrectionConstraint
from matcher.clustering.fixed_point import Settled, settle
from matcher.clustering.stable_ids import StableIds, assign_ids
from storage import window as stored
from storage.database import Connection
from storage.reading import corrections
from streams.models import Models
from streams.recluster.window import LoadedWindow


@dataclass(slots=True)
class Plan:
    """The lists have an entry for each of the window's originals."""

    language: str
    keys: list[int]
    weights: list[int]  # the original and its reposts
    old: dict[Level, list[int]]
    new: dict[Level, StableIds]
    sizes: dict[Level, dict[int, int]]  # each old cluster's articles, inside the window or not
    pinned: dict[Level, set[int]]  # the old clusters that hold an article of some correction

    def parts(self, level: Level) -> dict[int, dict[int, list[int]]]:
        """For each old cluster, the positions that go to each new one."""
        parts: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
        for at, (old, new) in enumerate(zip(self.old[level], self.new[level].ids, strict=True)):
            parts[old][new].append(at)
        return parts

    def split_from(self) -> dict[tuple[Level, int], list[int]]:
        """For each cluster that is yet to get an id, the old ones that it takes from."""
        sources = defaultdict(list)
        for level in LEVELS:
            for old, new in sorted(set(zip(self.old[level], self.new[level].ids, strict=True))):
                if new < 0:
                    sources[level, new].append(old)
        return sources


def make_plan(
    connection: Connection,
    models: Models,
    loaded: LoadedWindow,
    clustering: AgglomerativeClustering,
    report: Callable[[str], None],
) -> Plan:
    old: dict[Level, list[int]] = {
        "event": [each.event for each in loaded.placed],
        "story": [each.story for each in loaded.placed],
    }
    keys = [each.key for each in loaded.placed]
    reposts = stored.repost_counts(connection, set(old["event"]))
    weights = [1 + reposts[key] for key in keys]
    sizes = {level: stored.cluster_sizes(connection, level, set(old[level])) for level in LEVELS}
    stand_in = {level: {cluster: at for at, cluster in enumerate(old[level])} for level in LEVELS}
    constraints, places = corrections.constraints(connection, set(old["story"]))

    def positions(level: Level, pinned: list[int]) -> list[int]:
        """An article that was not read is in a cluster that stays whole, so any other of that cluster speaks for it."""
        found = (
            loaded.position.get(places[key].original or key, stand_in[level].get(places[key].cluster(level)))
            for key in pinned
        )
        return [at for at in found if at is not None]

    settled = Settled(
        [
            CorrectionConstraint(number, lv, *(positions(lv, side) for side in sides))
            for number, lv, *sides in constraints
        ],
        {},
        {},
    )
    overlaps = {}
    for level in LEVELS:
        read: Counter[int] = Counter()
        outside = {cluster for key, cluster in zip(keys, old[level], strict=True) if key not in loaded.inside}
        for cluster, weight in zip(old[level], weights, strict=True):
            read[cluster] += weight
        overlaps[level] = list(weights)
        for cluster, at in stand_in[level].items():
            if unread := sizes[level][cluster] - read[cluster]:
                overlaps[level][at] += unread
                outside.add(cluster)
        settled.reaching_out[level] = {stand_in[level][cluster] for cluster in outside}
        settled.titled[level] = {stand_in[level][each] for each in corrections.titles(connection, level, sizes[level])}

    def progress(level: Level, merges: int) -> None:
        report(f"{loaded.language}: clustering {len(keys):,} articles, {merges:,} {level} merges so far")

    groups = settle(old, settled, partial(clustering, models.trained.matcher.classifiers, progress=progress))
    new = {level: assign_ids(old[level], groups[level], overlaps[level]) for level in LEVELS}
    pinned = {level: {place.cluster(level) for place in places.values()} for level in LEVELS}
    return Plan(loaded.language, keys, weights, old, new, sizes, pinned)

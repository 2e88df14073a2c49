"""What one language's window should look like under its old ids, in steps that can each be taken or left out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from matcher.article import LEVELS, Level
from matcher.clustering.agglomerative import AgglomerativeClustering, Settled, settle
from matcher.clustering.constraints import CorrectionConstraint
from matcher.clustering.stable_ids import StableIds, assign_ids
from storage import corrections
from storage import window as stored
from storage.database import Connection
from streams.models import Models
from streams.recluster.window import LoadedWindow
from streams.transaction import SUMMARY_SAMPLE

Named = tuple[Level, int]
_WORK_PER_TRANSACTION = 1500  # in articles summarised
_WORK_PER_STATEMENT = 3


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

    group = partial(clustering, models.trained.matcher.classifiers, progress=progress)
    # Repeating leaves the next run nothing to change only if that has the same part, and parts are cut anew each time.
    groups = old if loaded.part.fixed else settle(old, settled, group, repeat=loaded.part.stories is None)
    new = {level: assign_ids(old[level], groups[level], overlaps[level]) for level in LEVELS}
    pinned = {level: {place.cluster(level) for place in places.values()} for level in LEVELS}
    return Plan(loaded.language, keys, weights, old, new, sizes, pinned)


class Gathering(NamedTuple):
    """One event as it should be: its story, the events that it absorbs whole, and the articles that it takes in."""

    event: int
    story: int
    absorbed: list[int]
    keys: list[int]


@dataclass(slots=True)
class Step:
    story_merges: dict[int, int] = field(default_factory=dict)
    gatherings: list[Gathering] = field(default_factory=list)
    sources: set[Named] = field(default_factory=set)  # the old clusters that it takes from
    touched: set[Named] = field(default_factory=set)  # all that it may read or change
    articles: int = 0
    delicate: bool = False  # it may move an article that a correction pins

    def add(self, other: "Step") -> None:
        self.story_merges |= other.story_merges
        self.gatherings += other.gatherings
        self.sources |= other.sources
        self.touched |= other.touched
        self.articles += other.articles


def transactions(plan: Plan) -> Iterator[list[Step]]:
    """Steps that share a story go together where they fit. The delicate ones among them are always one step."""

    def work(steps: list[Step], already: set[Named]) -> int:
        clusters = {each for step in steps for each in step.touched} - already
        summaries = sum(min(plan.sizes[level].get(each, 1), SUMMARY_SAMPLE) for level, each in clusters)
        return summaries + sum(_WORK_PER_STATEMENT * len(step.touched) + step.articles // 4 for step in steps)

    batch: list[Step] = []
    touched: set[Named] = set()
    spent = 0
    for related in _related(list(_steps(plan))):
        delicate = Step()
        for step in related:
            if step.delicate:
                delicate.add(step)
        steps = [*([delicate] if delicate.touched else []), *(step for step in related if not step.delicate)]
        for unit in [steps] if work(steps, set()) <= _WORK_PER_TRANSACTION else [[step] for step in steps]:
            if batch and spent + work(unit, touched) > _WORK_PER_TRANSACTION:
                yield batch
                batch, touched, spent = [], set(), 0
            batch, spent = batch + unit, spent + work(unit, touched)
            touched.update(*(step.touched for step in unit))
    if batch:
        yield batch


def _steps(plan: Plan) -> Iterator[Step]:
    old, new = plan.old, {level: plan.new[level].ids for level in LEVELS}
    merged = {each: heir for each, (heir, *rest) in plan.parts("story").items() if not rest and heir != each}
    for absorbed, heir in merged.items():
        named: set[Named] = {("story", absorbed), ("story", heir)}
        delicate = absorbed in plan.pinned["story"]
        yield Step({absorbed: heir}, [], {("story", absorbed)}, named, plan.sizes["story"][absorbed], delicate)
    story_before, story_after = (dict(zip(ids["event"], ids["story"], strict=True)) for ids in (old, new))
    gathered: dict[int, dict[int, list[int]]] = defaultdict(dict)
    parts = plan.parts("event")
    for source, own in parts.items():
        for target, positions in own.items():
            gathered[target][source] = positions
    for event, sources in gathered.items():
        story = story_after[event]
        if list(sources) == [event] and merged.get(story_before[event], story_before[event]) == story:
            continue
        others = [source for source in sources if source != event]
        absorbed_events = [source for source in others if len(parts[source]) == 1]
        keys = [plan.keys[at] for source in others if len(parts[source]) > 1 for at in sources[source]]
        step = Step(gatherings=[Gathering(event, story, absorbed_events, keys)])
        step.sources = {each for source in sources for each in (("event", source), ("story", story_before[source]))}
        # An earlier step may have carried these articles along to their old event's new story.
        passing: set[Named] = {("story", story_after[source]) for source in sources if source in story_after}
        step.touched = step.sources | passing | {("event", event), ("story", story)}
        step.articles = sum(plan.weights[at] for positions in sources.values() for at in positions)
        step.delicate = not plan.pinned["event"].isdisjoint(sources)
        yield step


def _related(steps: list[Step]) -> Iterator[list[Step]]:
    """The steps in groups that share no cluster, each in its original order."""
    steps_of = defaultdict(list)
    for number, step in enumerate(steps):
        for cluster in step.touched:
            steps_of[cluster].append(number)
    done: set[int] = set()
    for first in range(len(steps)):
        found = [] if first in done else [first]
        done.add(first)
        for number in found:
            fresh = {other for cluster in steps[number].touched for other in steps_of.pop(cluster, ())} - done
            done |= fresh
            found += fresh
        if found:
            yield [steps[number] for number in sorted(found)]

"""Online clustering: places a batch's articles, one after another, into the clusters around them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import log1p, nan

import numpy as np

from matcher.archive import KeyedProfile
from matcher.arrays import Array
from matcher.article import Level
from matcher.clustering import features as f
from matcher.clustering.centroids import Documents, absorb, centroid
from matcher.clustering.classifiers import Classifiers
from matcher.clustering.cluster import Cluster, Decision, Edge, Merge, Outcome, Placement, probability
from matcher.clustering.comparison import COMPARISONS, compare
from matcher.clustering.constraints import CannotLinks
from matcher.options import ClusteringOptions
from matcher.text.recent import RecentCounts

_OPTIONS = 5
_STORY_VETO = -2.5  # an article joins no event whose story it fits worse than this
_WORTH_A_MERGE = -3.5  # a rival with a worse logit is no reason to compare two clusters
_LARGE = 3
_MIN_COSINE_OF_LARGE = 0.1  # whatever the classifier says, large clusters merge only if they are alike as wholes
_NO_INNER_EDGES = (0,) * f.SUMS

# Training listens in: the stage and level, the steps taken so far, two clusters' ids and their features.
Observer = Callable[[f.Stage, Level, int, int, int, Array], None]


@dataclass(slots=True)
class Option:
    """A cluster that an article has edges into."""

    cluster: Cluster
    edges: list[Edge]
    logit: float = 0.0


@dataclass(slots=True)
class Neighbourhood:
    """The clusters that a batch could touch."""

    event_of: dict[int, int]
    clusters: dict[Level, dict[int, Cluster]]
    cannot_links: dict[Level, CannotLinks]


class OnlineClustering:
    def __init__(
        self,
        around: Neighbourhood,
        documents: Documents,
        recent: RecentCounts,
        classifiers: Classifiers,
        options: ClusteringOptions,
        observer: Observer | None = None,
    ) -> None:
        self._around = around
        self._documents = documents
        self._recent = recent
        self._classifiers = classifiers
        self._options = options
        self._observer = observer
        self._with_single: dict[int, Array] = {}  # the arriving article's comparisons with clusters of one, by key
        self.outcome = Outcome()

    def fold(self, entry: KeyedProfile, original: int) -> None:
        """A repost follows its original, and is counted without becoming evidence."""
        event, story = self._cluster_of("event", original), self._cluster_of("story", original)
        event.articles += 1
        story.articles += 1
        event.cover(entry.time)
        story.cover(entry.time)
        self._record(Placement(entry.key, event.id, story.id, "repost", original), event, story)

    def place(self, entry: KeyedProfile, edges: list[Edge], fresh_id: int) -> None:
        """Join or start an event and a story; `fresh_id` names whatever is started."""
        self.outcome.edges[entry.key], self._with_single = edges, {}
        alone = Cluster(fresh_id, entry.key, entry.key, entry.arrival, entry.time, entry.time)
        near = [
            edge for edge in edges if self._options.in_window("event", entry.time, self._documents(edge.other).time)
        ]
        events, stories = self._options_for("event", alone, near), self._options_for("story", alone, edges)
        vetoed = {option.cluster.id for option in stories if option.logit < _STORY_VETO}
        fitting = [each for each in events if each.logit > 0 and self._story_of(each.cluster).id not in vetoed]

        decision: Decision
        if fitting:
            decision, event = "joined_event", fitting[0].cluster
            story = self._story_of(event)
            absorb(event, alone, self._documents)
            absorb(story, alone, self._documents)
        elif stories and stories[0].logit > 0:
            decision, story = "joined_story", stories[0].cluster
            event = replace(alone, story=story.id)
            absorb(story, alone, self._documents)
            story.events += 1
        else:
            decision, event, story = "new_story", replace(alone, story=fresh_id), alone
        best = [probability(options[0].logit) if options else None for options in (fitting or events, stories)]
        placement = Placement(entry.key, event.id, story.id, decision, None, best[0], best[1])
        weighed, joined = (events, event) if fitting else (stories, story)
        if rival := next((each for each in weighed if each.cluster is not joined), None):
            placement = placement._replace(
                runner_up=rival.edges[0].other, runner_up_probability=probability(rival.logit)
            )
        self._record(placement, event, story)

        if decision != "new_story":
            self._reconsider("story", entry.key, story, stories)
        if decision == "joined_event":
            self._reconsider("event", entry.key, event, events)

    def finish(self) -> Outcome:
        """With each event in the story that it is in after all merges."""
        for event in self.outcome.changed["event"].values():
            self._story_of(event)
        return self.outcome

    def _record(self, placement: Placement, event: Cluster, story: Cluster) -> None:
        self._around.event_of[placement.key] = event.id
        self._around.clusters["event"][event.id] = self.outcome.changed["event"][event.id] = event
        self._around.clusters["story"][story.id] = self.outcome.changed["story"][story.id] = story
        self.outcome.steps.append(placement)

    def _current(self, level: Level, cluster_id: int) -> Cluster:
        return self._around.clusters[level][self.outcome.resolve(level, cluster_id)]

    def _story_of(self, event: Cluster) -> Cluster:
        assert event.story is not None
        story = self._current("story", event.story)
        event.story = story.id
        return story

    def _cluster_of(self, level: Level, key: int) -> Cluster:
        event = self._current("event", self._around.event_of[key])
        return event if level == "event" else self._story_of(event)

    def _options_for(self, level: Level, alone: Cluster, edges: list[Edge]) -> list[Option]:
        """The clusters that the edges lead to, best logit first."""
        found: dict[int, Option] = {}
        for edge in sorted(edges, key=lambda edge: -getattr(edge, level)):
            cluster = self._cluster_of(level, edge.other)
            if cluster.id in found:
                found[cluster.id].edges.append(edge)
            elif len(found) < _OPTIONS and getattr(edge, level) > f.HOPELESS_EDGE:
                found[cluster.id] = Option(cluster, [edge])
        options = list(found.values())
        for option, logit in zip(options, self._logits("join", level, alone.central, alone, options), strict=True):
            option.logit = logit
        return sorted(options, key=lambda option: -option.logit)

    def _reconsider(self, level: Level, key: int, joined: Cluster, options: list[Option]) -> None:
        """An article that fits two clusters is a reason to ask whether they are one. Events merge within a story."""
        rivals = [each for each in options if each.cluster is not joined and each.logit > _WORTH_A_MERGE]
        if level == "event":
            rivals = [each for each in rivals if self._story_of(each.cluster) is self._story_of(joined)]
        while rivals := [each for each in rivals if not self._barred(level, joined, each.cluster)]:
            logits = self._logits("merge", level, key, joined, rivals)
            if max(logits) <= 0:
                return
            absorbed, joined = sorted((joined, rivals.pop(logits.index(max(logits))).cluster), key=_seniority)
            self._merge(level, absorbed, joined)

    def _logits(self, stage: f.Stage, level: Level, key: int, own: Cluster, options: list[Option]) -> list[float]:
        """Of `own`, which is or holds the arriving article, with each option. Only that article's edges are known."""
        if not options:
            return []
        edges = self.outcome.edges[key]
        rows = [self._row(own, key, sum(edge.cosine for edge in edges) / len(edges))]
        rows += [self._row(option.cluster, option.edges[0].other, 0) for option in options]
        clusters = [own, *(option.cluster for option in options)]
        ends = [(0, at) if own.originals <= each.originals else (at, 0) for at, each in enumerate(clusters)][1:]
        comparisons = np.array([self._compare(stage, clusters[a], clusters[b]) for a, b in ends], np.float32)
        scores = np.array([edge[1:4] for option in options for edge in option.edges], np.float32)
        owners = np.array([at for at, each in enumerate(options) for _ in each.edges])
        aggregated = f.aggregate(scores, owners, len(options))
        found = f.features(
            stage, level, np.array(rows), np.array(ends), aggregated, comparisons, np.arange(len(options))
        )
        logits = (self._classifiers[stage, level](found) + self._options.breadth(level)).tolist()
        for at, option in enumerate(options):
            if min(own.originals, option.cluster.originals) >= _LARGE:
                alike = comparisons[at, COMPARISONS.centroid_cosine] ** 2 >= _MIN_COSINE_OF_LARGE
                logits[at] = logits[at] if alike else -np.inf
            if self._observer:
                self._observer(stage, level, len(self.outcome.steps), own.id, option.cluster.id, found[at])
        return logits

    def _compare(self, stage: f.Stage, a: Cluster, b: Cluster) -> Array:
        """An article that is alone in its event is mostly alone in its story too, and is compared once for both."""
        is_single = stage == "join" and b.originals == 1
        if is_single and b.central in self._with_single:
            return self._with_single[b.central]
        documents = self._documents
        found = compare(centroid(a, documents), a.originals, centroid(b, documents), b.originals, self._recent)
        if is_single:
            self._with_single[b.central] = found
        return found

    def _row(self, cluster: Cluster, member: int, background: float) -> tuple[float, ...]:
        """One member stands in for the length of all."""
        size, length = cluster.originals, log1p(min(len(self._documents(member).tokens), f.LONGEST))
        times = (
            (nan, nan) if cluster.first_at is None or cluster.last_at is None else (cluster.first_at, cluster.last_at)
        )
        return *times, size, cluster.events, size * length, size * background, *_NO_INNER_EDGES

    def _barred(self, level: Level, a: Cluster, b: Cluster) -> bool:
        pairs, titled = self._around.cannot_links[level]

        def now(ids: Iterable[int]) -> set[int]:
            return {self.outcome.resolve(level, each) for each in ids}

        return {a.id, b.id} <= now(titled) or any({a.id, b.id} == now(pair) for pair in pairs)

    def _merge(self, level: Level, absorbed: Cluster, heir: Cluster) -> None:
        absorb(heir, absorbed, self._documents)
        if level == "story":
            heir.events += absorbed.events
        else:
            self._story_of(heir).events -= 1
        self.outcome.heirs[level][absorbed.id] = heir.id
        self.outcome.changed[level].update({absorbed.id: absorbed, heir.id: heir})
        self.outcome.steps.append(Merge(level, absorbed.id, heir.id))


def _seniority(cluster: Cluster) -> tuple[int, int]:
    """The larger keeps its id, or else the older."""
    return cluster.originals, -cluster.id

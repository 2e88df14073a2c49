"""Online clustering: places a batch's articles, one after another, into the clusters around them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from math import log

from matcher.archive import Entry
from matcher.article import Level
from matcher.clustering.centroids import compare
from matcher.clustering.classifiers import Classifier, Question
from matcher.clustering.cluster import Cluster, Decision, Link, Merge, Outcome, Placement, probability
from matcher.clustering.constraints import CannotLinks
from matcher.clustering.features import Option, join_features, merge_features
from matcher.clustering.membership import Documents, absorb, centroid
from matcher.options import ClusteringOptions

_OPTIONS = 5
_HOPELESS_LINK = -7.0
_WORTH_A_MERGE = -2.5  # a rival with a worse logit is no reason to compare two clusters
_LARGE = 3
_MERGE_MARGIN = 1.0
_MIN_COSINE_OF_LARGE = 0.2  # whatever the classifier says, large clusters merge only if they are alike as wholes
_JOIN: dict[Level, Question] = {"event": "join_event", "story": "join_story"}
_MERGE: dict[Level, Question] = {"event": "merge_event", "story": "merge_story"}

# Training listens in: the question, the steps taken so far, the article or first cluster, the cluster, the features.
Observer = Callable[[Question, int, int, int, tuple[float, ...]], None]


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
        classifiers: Mapping[Question, Classifier],
        options: ClusteringOptions,
        observer: Observer | None = None,
    ) -> None:
        self._around = around
        self._documents = documents
        self._classifiers = classifiers
        self._options = options
        self._observer = observer
        self.outcome = Outcome()

    def fold(self, entry: Entry, original: int) -> None:
        """A repost follows its original, and is counted without becoming evidence."""
        event, story = self._cluster_of("event", original), self._cluster_of("story", original)
        event.articles += 1
        story.articles += 1
        event.cover(entry.time)
        story.cover(entry.time)
        self._record(Placement(entry.key, event.id, story.id, "repost", original), event, story)

    def place(self, entry: Entry, links: list[Link], fresh_id: int) -> None:
        """Join or start an event and a story; `fresh_id` names whatever is started."""
        self.outcome.links[entry.key] = links
        alone = Cluster(fresh_id, entry.key, entry.key, entry.arrival, entry.time, entry.time)
        near = [
            link for link in links if self._options.in_window("event", entry.time, self._documents(link.other).time)
        ]
        events, stories = self._classify("event", alone, near), self._classify("story", alone, links)

        decision: Decision
        if events and events[0].logit > 0:
            decision, event = "joined_event", events[0].cluster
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
        best = [probability(options[0].logit) if options else None for options in (events, stories)]
        self._record(Placement(entry.key, event.id, story.id, decision, None, *best), event, story)

        if decision != "new_story":
            self._reconsider("story", story, stories)
        if decision == "joined_event":
            self._reconsider("event", event, events)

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

    def _classify(self, level: Level, alone: Cluster, links: list[Link]) -> list[Option]:
        """The clusters that the links lead to, best logit first."""
        found: dict[int, Option] = {}
        for link in links:
            cluster, strength = self._cluster_of(level, link.other), link.event if level == "event" else link.story
            option = found.get(cluster.id) or found.setdefault(cluster.id, Option(cluster, [], strength))
            option.links.append(link)
            option.best_link = max(option.best_link, strength)
        options = sorted(found.values(), key=lambda option: -option.best_link)[:_OPTIONS]
        if not options or options[0].best_link < _HOPELESS_LINK:
            return []
        own = centroid(alone, self._documents)
        for option in options:
            option.comparison = compare(own, centroid(option.cluster, self._documents))
        rows = join_features(level, alone, len(self._documents(alone.central).tokens), options)
        for option, row, logit in zip(options, rows, self._classifiers[_JOIN[level]](rows), strict=True):
            option.logit = logit + self._options.breadth(level)
            if self._observer:
                self._observer(_JOIN[level], len(self.outcome.steps), alone.central, option.cluster.id, row)
        return sorted(options, key=lambda option: -option.logit)

    def _reconsider(self, level: Level, joined: Cluster, options: list[Option]) -> None:
        """An article that fits two clusters is a reason to ask whether they are one."""
        chosen = next((option for option in options if option.cluster is joined), None)
        for rival in options:
            if chosen is None or rival is chosen or rival.logit < _WORTH_A_MERGE:
                continue
            pair = self._current(level, joined.id), self._current(level, rival.cluster.id)
            smaller, larger = sorted(pair, key=lambda cluster: (cluster.originals, -cluster.id))
            if smaller is larger or self._barred(level, smaller, larger):
                continue
            comparison = compare(centroid(smaller, self._documents), centroid(larger, self._documents))
            row = merge_features(level, chosen, rival, smaller, larger, comparison)
            if self._observer:
                self._observer(_MERGE[level], len(self.outcome.steps), smaller.id, larger.id, row)
            # A wrong merge stays, while a missed one is asked again with each article that fits both events.
            margin = _MERGE_MARGIN * log(smaller.originals) if level == "event" else 0
            alike = smaller.originals < _LARGE or comparison[0] ** 2 >= _MIN_COSINE_OF_LARGE
            if alike and self._classifiers[_MERGE[level]]([row])[0] + self._options.breadth(level) > margin:
                if level == "story":
                    self._merge("story", smaller, larger)
                else:
                    self._merge_events(smaller, larger)

    def _barred(self, level: Level, a: Cluster, b: Cluster) -> bool:
        pairs, titled = self._around.cannot_links[level]

        def now(ids: Iterable[int]) -> set[int]:
            return {self.outcome.resolve(level, each) for each in ids}

        return {a.id, b.id} <= now(titled) or any({a.id, b.id} == now(pair) for pair in pairs)

    def _merge_events(self, absorbed: Cluster, heir: Cluster) -> None:
        stories = self._story_of(absorbed), self._story_of(heir)
        if stories[0] is not stories[1]:
            # One shared event must not chain two stories that each have others.
            if min(story.events for story in stories) > 1 or self._barred("story", *stories):
                return
            self._merge("story", *sorted(stories, key=lambda story: (story.originals, -story.id)))
        self._merge("event", absorbed, heir)
        story = self._story_of(heir)
        story.events -= 1
        self.outcome.changed["story"][story.id] = story

    def _merge(self, level: Level, absorbed: Cluster, heir: Cluster) -> None:
        absorb(heir, absorbed, self._documents)
        if level == "story":
            heir.events += absorbed.events
        self.outcome.heirs[level][absorbed.id] = heir.id
        self.outcome.changed[level].update({absorbed.id: absorbed, heir.id: heir})
        self.outcome.steps.append(Merge(level, absorbed.id, heir.id))

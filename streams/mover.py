"""Moves stored articles and events between clusters, keeping ids, summaries and the change log true."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping

from matcher.article import LEVELS, Level
from storage import clusters, locks
from storage.changes import LogEntry
from storage.corrections import Centrals, Place, Retired
from streams.transaction import WriteTransaction


class Mover:
    """For one language in one transaction. The state is valid again after `finish`."""

    def __init__(self, transaction: WriteTransaction, language: str, decision: str | None = None) -> None:
        """`decision` is stored with each article that moves. An editor's is not: its pins tell of it while it holds."""
        transaction.lock([language])
        self._transaction, self._connection, self._language = transaction, transaction.connection, language
        self._decision = decision
        self._changed: dict[Level, set[int]] = {level: set() for level in LEVELS}
        self._leavers: dict[Level, dict[int, list[int]]] = {level: defaultdict(list) for level in LEVELS}
        self._refolded: set[int] = set()
        self.retired: Retired = {level: {} for level in LEVELS}
        self.displaced: Centrals = {}

    def fresh_id(self) -> int:
        return locks.fresh_ids(self._connection, 1)[0]

    def move_articles(self, keys: Collection[int], event_id: int, story_id: int) -> None:
        """Into an event, which is then in that story. Reposts follow; one that leaves its original becomes one."""
        self.move_event(event_id, story_id)
        found = clusters.with_reposts(self._connection, keys) if keys else {}
        moving = {key: place for key, place in found.items() if place.event != event_id}
        if not moving:
            return
        orphans = {key: None for key, place in moving.items() if place.original and place.original not in moving}
        clusters.set_originals(self._connection, orphans)
        clusters.put_articles(self._connection, moving, event_id, story_id)
        if self._decision:
            clusters.set_decision(self._connection, moving, self._decision)
        self._refolded.update(orphans)
        self._touch(event_id, story_id)
        for key, place in moving.items():
            self._touch(place.event, place.story)
            for level in LEVELS:
                self._leavers[level][place.cluster(level)].append(key)
            original = None if key in orphans else place.original
            self._transaction.entries.append(
                LogEntry("article.placed", self._language, key, original, event_id, story_id)
            )

    def fold(self, originals: Mapping[int, int]) -> None:
        """Make these reposts again, where each is still beside its original and has no repost of its own."""
        for key, original in originals.items():
            own, other = (clusters.with_reposts(self._connection, [each]) for each in (key, original))
            if len(own) == 1 and other.get(original) == own[key]:
                self.set_original(key, own[key]._replace(original=original))

    def set_original(self, key: int, place: Place) -> None:
        """Where it is, an article becomes a repost of `place.original` or, with none, an original."""
        clusters.set_originals(self._connection, {key: place.original})
        self._refolded.add(key)
        self._touch(place.event, place.story)
        self._transaction.entries.append(LogEntry("article.placed", self._language, key, place.original, *place[:2]))

    def move_event(self, event_id: int, story_id: int) -> None:
        """Either may be a fresh id, or one that was merged away and is wanted back."""
        self._open("story", story_id, story_id)
        old_story = self._open("event", event_id, story_id)
        if old_story != story_id:
            if (key := clusters.put_event(self._connection, event_id, story_id)) is not None:
                self._leavers["story"][old_story].append(key)
                self._changed["story"] |= {old_story, story_id}
            self._transaction.entries.append(
                LogEntry("event.moved", self._language, event_id=event_id, story_id=story_id)
            )

    def merge(self, level: Level, absorbed: int, heir: int) -> None:
        """Does nothing if `absorbed` is already merged away."""
        row, heirs_row = (clusters.cluster_row(self._connection, level, each) for each in (absorbed, heir))
        assert row is not None and heirs_row is not None
        if row.merged_into is not None:
            return
        self._open(level, heir, heirs_row.story_id)
        if level == "event":
            self.move_event(absorbed, heirs_row.story_id)
        self._changed[level].add(heir)
        self._changed["story"].add(heirs_row.story_id)
        self._retire(level, absorbed, heir)

    def restore(self, level: Level, cluster_id: int, earlier: Collection[int]) -> None:
        """Give a restored cluster back the ids that used to redirect to it."""
        for each in earlier:
            row = clusters.cluster_row(self._connection, level, each)
            if row is not None and row.merged_into not in (None, cluster_id):
                clusters.point(self._connection, level, each, cluster_id)
                self._transaction.entries.append(LogEntry.about(level, "merged", self._language, each, cluster_id))

    def note_split(self, level: Level, old: int, new: int) -> None:
        self._transaction.entries.append(LogEntry.about(level, "split", self._language, old, new))

    def redirect_again(self, seq: int) -> None:
        """After `finish`: ids merged away since that entry of the change log follow most of their articles."""
        for level in LEVELS:
            for old in clusters.merged_since(self._connection, level, seq, self._changed[level]):
                heir, ids = clusters.successor(self._connection, level, old)
                if heir is not None:
                    self.restore(level, heir, sorted(ids))

    def finish(self, centrals: Centrals | None = None) -> None:
        """A cluster that all have left redirects to where most of them went.

        With `centrals`, titles hold still: a cluster takes the central article given, or else keeps its own, if it can.
        """
        for level, leavers in self._leavers.items():
            gone = leavers.keys() - clusters.inhabited(self._connection, level, leavers) - self.retired[level].keys()
            for old in sorted(gone):
                places = clusters.with_reposts(self._connection, leavers[old]).values()
                self._retire(level, old, Counter(place.cluster(level) for place in places).most_common(1)[0][0])
        changed = {level: ids - self.retired[level].keys() for level, ids in self._changed.items()}
        self._transaction.locked[self._language].clusterer.retriever.stories.remove(self.retired["story"])
        kept: Centrals = {}
        for level in LEVELS if centrals is not None else ():
            before = clusters.centrals(self._connection, level, self._changed[level])
            kept[level] = clusters.still_held(self._connection, level, before)
            self.displaced[level] = {each: key for each, key in before.items() if each not in kept[level]}
            kept[level] |= clusters.still_held(self._connection, level, (centrals or {}).get(level, {}))
        self._transaction.resummarise(self._language, self._refolded, changed, kept)

    def _touch(self, event_id: int, story_id: int) -> None:
        self._changed["event"].add(event_id)
        self._changed["story"].add(story_id)

    def _open(self, level: Level, cluster_id: int, story_id: int) -> int:
        """Make sure that a cluster can take articles. Returns the story that it is in."""
        row = clusters.cluster_row(self._connection, level, cluster_id)
        if row is None:
            clusters.create(self._connection, self._language, level, cluster_id, story_id)
        elif row.merged_into is not None:
            clusters.point(self._connection, level, cluster_id, None)
            self.retired[level].pop(cluster_id, None)
            self._transaction.entries.append(LogEntry.about(level, "restored", self._language, cluster_id))
        return story_id if row is None else int(row.story_id)

    def _retire(self, level: Level, absorbed: int, heir: int) -> None:
        self.retired[level][absorbed] = clusters.redirected_to(self._connection, level, absorbed)
        clusters.redirect(self._connection, level, {absorbed: heir})
        self._transaction.entries.append(LogEntry.about(level, "merged", self._language, absorbed, heir))

"""Writes a plan to the database in short transactions, beside other writers."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from matcher.article import Level
from storage import changes, locks
from storage import window as stored
from streams.mover import Mover
from streams.recluster.plan import Named, Plan, Step, transactions
from streams.recluster.window import Refreshed
from streams.transaction import Writer, WriteTransaction

_ROWS_AT_ONCE = 1000
Item = TypeVar("Item")


def _chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, _ROWS_AT_ONCE)):
        yield chunk


class Applier:
    """New arrivals stay with the cluster that they joined. A cluster that others changed in any other way since the
    snapshot is left for the next run."""

    def __init__(self, writer: Writer, language: str, seq: int, report: Callable[[str], None]) -> None:
        self._writer, self._language, self._report = writer, language, report
        self._seq = seq
        self._disturbed: set[Named] = set()
        self._issued: dict[Named, int] = {}
        self._planned: dict[Named, Named] = {}  # the other way round
        self._waiting: Counter[Named] = Counter()  # for each old cluster, the steps that still take from it
        self._heirs: dict[Level, dict[int, int]] = {}
        self._split_from: dict[Named, list[int]] = {}

    def store(self, refreshed: Refreshed) -> None:
        if refreshed.snapshot:
            with self._writer.database.writing() as connection:
                lock = locks.lock_language(connection, self._language)
                lock.next_arrival()  # the count names the snapshot, so it must differ from the last one's
                locks.save_snapshot(connection, lock, refreshed.snapshot)
                locks.save_locks(connection, [lock])
        for number, chunk in enumerate(_chunks(sorted(refreshed.profiles.values(), key=lambda each: each[0].story))):
            self._report(f"{self._language}: stored {number * _ROWS_AT_ONCE:,} of {len(refreshed.profiles):,} profiles")
            with self._transaction() as transaction:
                now = list(stored.placed(transaction.connection, self._language, [placed.key for placed, _ in chunk]))
                versions = {each.key: each.arrival for each in now if not each.pruned}
                fresh = {placed.key: data for placed, data in chunk if versions.get(placed.key) == placed.arrival}
                stored.save_profiles(transaction.connection, fresh, self._writer.models.model_id)
                transaction.entries += [changes.LogEntry("article.updated", self._language, key) for key in fresh]
                changed: dict[Level, set[int]] = {"event": {p.event for p in now}, "story": {p.story for p in now}}
                transaction.resummarise(self._language, fresh, changed)
        for rows in _chunks(refreshed.scores.items()):
            with self._writer.database.writing() as connection:
                locks.lock_language(connection, self._language)
                stored.save_scores(connection, dict(rows), self._writer.models.model_id, refreshed.last_arrival)
        with self._writer.database.writing() as connection:
            lock = locks.lock_language(connection, self._language)
            if stored.last_arrival(connection, self._language) <= refreshed.last_arrival:
                stored.remember(connection, refreshed.to_remember, lock.next_arrival())
                locks.save_locks(connection, [lock])

    def move(self, plan: Plan) -> int:
        """Returns how many articles were left for the next run."""
        planned, deferred = list(transactions(plan)), 0
        self._heirs, self._split_from = {level: new.heirs for level, new in plan.new.items()}, plan.split_from()
        self._waiting = Counter(source for steps in planned for step in steps for source in step.sources)
        for number, steps in enumerate(planned):
            self._report(f"{self._language}: applied {number:,} of {len(planned):,} transactions")
            with self._transaction() as transaction:
                mover = Mover(transaction, self._language, "reclustered")
                for step in steps:
                    if step.touched.isdisjoint(self._disturbed):
                        self._take(mover, step)
                    else:
                        deferred += step.articles
                mover.finish()
        # The next part's plan uses the same negative numbers for other new clusters.
        self._disturbed -= self._issued.keys()
        self._issued, self._planned = {}, {}
        self._writer.caches.pop(self._language, None)
        return deferred

    def _take(self, mover: Mover, step: Step) -> None:
        for absorbed, heir in step.story_merges.items():
            mover.merge("story", absorbed, heir)
        for event, story, absorbed_events, keys in step.gatherings:
            mover.move_articles(keys, self._id(mover, "event", event), self._id(mover, "story", story))
            for absorbed in absorbed_events:
                mover.merge("event", absorbed, event)
        for level, old in sorted(step.sources):
            self._waiting[level, old] -= 1
            heir = self._heirs[level][old]
            if not self._waiting[level, old] and heir != old and (level, heir) not in self._disturbed:
                mover.merge(level, old, heir)  # it holds at most what arrived meanwhile

    def _id(self, mover: Mover, level: Level, planned: int) -> int:
        if planned < 0 and (level, planned) not in self._issued:
            self._issued[level, planned] = mover.fresh_id()
            self._planned[level, self._issued[level, planned]] = level, planned
            for old in self._split_from[level, planned]:
                mover.note_split(level, old, self._issued[level, planned])
        return self._issued.get((level, planned), planned)

    @contextmanager
    def _transaction(self) -> Iterator[WriteTransaction]:
        with self._writer.transaction() as transaction:
            transaction.lock([self._language])
            for each in changes.reshaped_since(transaction.connection, self._language, self._seq):
                self._disturbed.add(self._planned.get(each, each))
            yield transaction
        self._seq = self._writer.caches[self._language].seq

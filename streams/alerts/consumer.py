"""Tests the articles that arrive against the watches, and raises alerts into the outbox."""

import logging
from collections import defaultdict
from collections.abc import Callable
from time import time
from typing import TYPE_CHECKING

from matcher.article import DAY
from storage import alerts, changes, entities, watches
from storage.backends.sql import AnyRow
from storage.changes import last_seq
from storage.database import Connection, Database
from storage.matches import searchables
from streams.alerts.schedule import due_at
from streams.settings import zone_named

if TYPE_CHECKING:
    from streams.alerts.grouping import Found
    from streams.alerts.queries import QueryIndex

log = logging.getLogger(__name__)

_ENTRIES_AT_ONCE = 4096
_KEPT_DAYS = 30  # in the outbox, after an alert was due
_SWEEP_SECONDS = 3600
_CATCH_UP_SECONDS = 30  # with no more late alerts, before their one message goes out


class AlertConsumer:
    def __init__(self, database: Database, same_as: Callable[[int], int]) -> None:
        self._database, self._same_as = database, same_as
        self._watches: dict[int, AnyRow] = {}
        self._index: QueryIndex | None = None
        self._next_sweep = 0.0

    def catch_up(self) -> bool:
        """With what is committed now. False if a watch names an entity, and entities are behind."""
        with self._database.reading() as connection:
            goal = last_seq(connection)
        while (reached := self.step()) is not None:
            if reached >= goal:
                return True
        return False

    def step(self) -> int | None:
        """Returns how far it has come. Articles are read with no lock, so that ingestion waits only for the writing."""
        self._sweep()
        with self._database.reading() as connection:
            cursor, last = changes.cursor(connection, "alerts"), last_seq(connection)
            if cursor == last or not (index := self._current_index(connection)):
                return last
            start = max(cursor, min(watch.after_seq for watch in self._watches.values()))
            end = min(last, start + _ENTRIES_AT_ONCE)
            if index.entity_names and start < end:
                end = min(end, changes.cursor(connection, "entities"))
                if end <= start:
                    return None
            found = self._find(connection, index, alerts.recent_arrivals(connection, start, end))
        with self._database.writing() as connection:
            now_at = changes.cursor(connection, "alerts", lock=True)
            if now_at != cursor or self._is_stale(connection):
                return now_at  # another process was quicker, or a watch came, went or changed
            self._save(connection, found)
            alerts.forget_deleted(connection, cursor, end)
            changes.move_cursor(connection, "alerts", end)
        return end

    def _sweep(self) -> None:
        """The outbox is bounded here, where it is filled, since there may be no process that delivers."""
        if (now := time()) < self._next_sweep:
            return
        before = int(now) - _KEPT_DAYS * DAY
        with self._database.reading() as connection:
            late = alerts.overdue(connection, before)
        for receiver in late:
            with self._database.writing() as connection:
                count = alerts.give_up(connection, receiver.id, before)
            log.warning("%s: alerts given up after %d days unsent: %d", receiver.name, _KEPT_DAYS, count)
        self._next_sweep = now + _SWEEP_SECONDS

    def _is_stale(self, connection: Connection) -> bool:
        return watches.revisions(connection) != {each: row.revision for each, row in self._watches.items()}

    def _current_index(self, connection: Connection) -> "QueryIndex | None":
        if self._is_stale(connection):
            from streams.alerts.queries import QueryIndex  # with the parser, which is slow to load

            current = watches.queries(connection)
            zones = {each: zone_named(row.timezone) for each, row in current.items()}
            self._index = QueryIndex({each: row.query for each, row in current.items()}, zones) if current else None
            self._watches = current
        return self._index

    def _find(self, connection: Connection, index: "QueryIndex", arrivals: list[AnyRow]) -> "Found":
        from streams.alerts.grouping import group

        named = entities.find_all(connection, index.entity_names, self._same_as) if arrivals else {}
        keys = {key for row in arrivals for key in (row.key, row.article)}
        matched = {key: index.matching(article) for key, article in searchables(connection, keys, named)}
        return group(connection, self._watches, [row for row in arrivals if matched[row.key]], matched, int(time()))

    def _save(self, connection: Connection, found: "Found") -> None:
        now, seqs = int(time()), defaultdict(list)
        alerts.save(connection, found.raised, found.members)
        for each in found.raised:
            seqs[each.watch].append(each.seq)
        due = {watch: due_at(self._watches[watch], now) for watch in seqs}
        receivers = alerts.receiver_ids(connection, seqs)
        alerts.enqueue(connection, [(each, seq, due[watch]) for watch, each in receivers for seq in seqs[watch]])
        if late := {each.watch for each in found.raised if each.kind == "late" and not self._watches[each.watch].every}:
            alerts.reschedule_late(connection, late, now + _CATCH_UP_SECONDS)

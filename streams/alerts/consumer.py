"""Tests the articles that arrive against the watches, and raises alerts into the outbox."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping
from time import time
from typing import TYPE_CHECKING, NamedTuple

from matcher.article import DAY
from storage import alerts, changes, entities, watches
from storage.alerts import digests, opening_events
from storage.backends.sql import AnyRow
from storage.changes import last_seq
from storage.database import Connection, Database
from storage.matches import searchables
from streams.alerts.schedule import due_at

if TYPE_CHECKING:
    from streams.alerts.queries import QueryIndex

log = logging.getLogger(__name__)

_ENTRIES_AT_ONCE = 4096
_KEPT_DAYS = 30  # in the outbox, after an alert was due
_SWEEP_SECONDS = 3600


class _Found(NamedTuple):
    raised: list[tuple[int, int, bool]]  # watch, seq, and whether the story is new
    members: list[tuple[int, int, int]]  # article, watch, seq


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
            found = self._find(connection, index, alerts.fresh_arrivals(connection, start, end))
        with self._database.writing() as connection:
            now_at = changes.cursor(connection, "alerts", lock=True)
            if now_at != cursor or watches.query_ids(connection) != self._watches.keys():
                return now_at  # another process was quicker, or a watch came or went
            self._save(connection, found)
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

    def _current_index(self, connection: Connection) -> "QueryIndex | None":
        if watches.query_ids(connection) != self._watches.keys():
            from streams.alerts.queries import QueryIndex  # with the parser, which is slow to load

            current = watches.queries(connection)
            self._index = QueryIndex({each: row.query for each, row in current.items()}) if current else None
            self._watches = current
        return self._index

    def _find(self, connection: Connection, index: "QueryIndex", arrivals: list[AnyRow]) -> _Found:
        named = entities.find_all(connection, index.entity_names, self._same_as) if arrivals else {}
        keys = {key for row in arrivals for key in (row.key, row.article)}
        matched = {key: index.matching(article) for key, article in searchables(connection, keys, named)}
        return _group(connection, self._watches, [row for row in arrivals if matched[row.key]], matched)

    def _save(self, connection: Connection, found: _Found) -> None:
        now, seqs = int(time()), defaultdict(list)
        alerts.save(connection, [(watch, seq, now, new) for watch, seq, new in found.raised], found.members)
        for watch, seq, _ in found.raised:
            seqs[watch].append(seq)
        due = {watch: due_at(self._watches[watch], now) for watch in seqs}
        receivers = alerts.receiver_ids(connection, seqs)
        alerts.enqueue(connection, [(each, seq, due[watch]) for watch, each in receivers for seq in seqs[watch]])


def _group(
    connection: Connection, saved: Mapping[int, AnyRow], arrivals: list[AnyRow], matched: Mapping[int, set[int]]
) -> _Found:
    """A match joins the alert that its story, event or original already has, or else raises one."""
    found, keys = _Found([], []), {row.key for row in arrivals}
    if not arrivals:
        return found
    by_grain: dict[str, set[AnyRow]] = defaultdict(set)
    for row in arrivals:
        for grain in {saved[each].grain for each in matched[row.key]}:
            by_grain[grain].add(row)
    alerted = {grain: alerts.alerted(connection, grain, rows) for grain, rows in by_grain.items()}
    told, left_out = alerts.told(connection, keys), digests(connection, keys)
    opening = opening_events(connection, {row.story for row in arrivals})
    for row in arrivals:
        for number in matched[row.key]:
            watch = saved[number]
            is_news = row.seq > watch.after_seq and (row.arrived or row.key > watch.after_key)
            if not is_news or (row.key, number) in told or (row.key in left_out and watch.grain != "article"):
                continue
            known, unit = alerted[watch.grain], (number, getattr(row, watch.grain))
            if unit not in known:
                if row.article != row.key and number in matched.get(row.article, ()):
                    continue  # a repost of what was too old, or came before the watch
                known[unit] = row.seq
                found.raised.append((number, row.seq, row.event in opening))
            told.add((row.key, number))
            found.members.append((row.key, number, known[unit]))
    return found

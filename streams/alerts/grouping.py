"""Decides what a matching article does: it raises an alert, joins one, or overturns one and raises an update."""

import re
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from matcher.text.headlines import corrected, is_correction, is_reversal, negations, shared_words
from storage import alerts
from storage.alerts import Raised
from storage.backends.sql import AnyRow
from storage.database import Connection
from storage.watches import AlertKind

_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_LABEL_END = re.compile("[:：]")
_MOST_SHARED = 1 / 3  # of a live item's words, when it has gone on to other news
_TRICKLE_SECONDS = 6 * 3600  # for so long after an update, reports of the old state still come in


class Found(NamedTuple):
    raised: list[Raised]
    members: list[tuple[int, int, int]]  # article, watch, seq


class _Told(NamedTuple):
    """What an alert said."""

    article: int
    headline: str
    time: int
    is_update: bool


def group(
    connection: Connection,
    saved: Mapping[int, AnyRow],
    arrivals: list[AnyRow],
    matched: Mapping[int, set[int]],
    now: int,
) -> Found:
    """A match joins the alert that its story, event or original already has, or else raises one."""
    keys = {row.key for row in arrivals}
    if not arrivals:
        return Found([], [])
    told, left_out = alerts.told(connection, keys), alerts.digests(connection, keys)
    # An original is placed again only if it was rewritten into other news, which nobody has been told of.
    placed = {row.key for row in arrivals if row.arrived and row.article == row.key}
    rewritten = placed & {key for key, _ in told}
    told = {pair: seq for pair, seq in told.items() if pair[0] not in rewritten}
    by_grain: dict[str, set[AnyRow]] = defaultdict(set)
    for row in arrivals:
        for grain in {saved[each].grain for each in matched[row.key]}:
            by_grain[grain].add(row)
    alerted = {grain: alerts.alerted(connection, grain, rows, rewritten) for grain, rows in by_grain.items()}
    earlier = alerts.headlines(connection, {seq for known in alerted.values() for seq in known.values()})
    said = {pair: _Told(row.article, row.headline, row.time, bool(row.updates)) for pair, row in earlier.items()}
    opening = alerts.opening_events(connection, {row.story for row in arrivals})
    raised, members = [], {}
    for row in arrivals:
        for number in matched[row.key]:
            watch = saved[number]
            known, unit = alerted[watch.grain], (number, getattr(row, watch.grain))
            is_told = (row.key, number) in told or (row.key, number) in members
            if not _is_news(row, watch, is_told) or (row.key in left_out and watch.grain != "article"):
                continue
            last = known.get(unit)
            if last is None and row.article != row.key and number in matched.get(row.article, ()):
                continue  # a repost of what was too old, or came before the watch
            alert = None if last is None else said.get((number, last))
            if alert and _has_moved_on(row, alert):
                last = None
            if last is None or (alert and _overturns(row, alert, is_told)):
                kind: AlertKind = "late" if row.is_late else "news" if last is None else "update"
                raised.append(Raised(number, row.seq, now, row.event in opening, kind, last, row.key, row.headline))
                known[unit], said[number, row.seq] = row.seq, _Told(row.key, row.headline, row.time, bool(last))
            elif is_told:
                continue
            members[row.key, number] = known[unit]
    return Found(raised, [(*pair, seq) for pair, seq in members.items()])


def _is_news(row: AnyRow, watch: AnyRow, is_told: bool) -> bool:
    """What comes late from a file, and was published before the watch was made, is an archive."""
    is_archive = row.is_late and not row.from_feed and row.time < watch.created_at
    is_later = row.seq > watch.after_seq and (row.arrived or is_told or row.key > watch.after_key)
    return bool(is_later and not is_archive and watch.paused_at is None)


def _has_moved_on(row: AnyRow, alert: _Told) -> bool:
    """A live item keeps its label, and may keep its event too, while the rest of its headline turns to other news."""
    if row.key != alert.article or row.headline == alert.headline:
        return False
    old, new = (_LABEL_END.split(each, maxsplit=1) for each in (alert.headline, row.headline))
    return old[0] == new[0] and shared_words(old[-1], new[-1]) < _MOST_SHARED * shared_words(new[-1], new[-1])


def _overturns(row: AnyRow, alert: _Told, is_told: bool) -> bool:
    """Whether its headline reverses or corrects the alert's."""
    if row.article != row.key or row.headline == alert.headline or row.time < alert.time:
        return False
    old, new = alert.headline, row.headline
    is_labelled = is_correction(new) and not is_correction(old)
    if row.key == alert.article:
        before, after = set(_FIGURE.findall(old)), set(_FIGURE.findall(new))
        if is_labelled or (before - after and after - before):
            return True
    elif not is_labelled and (is_told or (alert.is_update and row.time < alert.time + _TRICKLE_SECONDS)):
        return False
    # A title also gives way to a headline that merely comes further, which is not worth a message.
    turns = is_labelled or negations(old) != negations(new) or is_reversal(old) != is_reversal(new)
    return turns and corrected(old, [old, new]) == new

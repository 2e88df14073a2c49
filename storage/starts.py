"""When an event's reports begin in earnest. It is worked out when read, so no merge or move can leave it stale."""

from collections import defaultdict, namedtuple
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, select

from matcher.article import DAY, HOUR
from storage.backends.sql import AnyRow, among
from storage.days import DaySeconds
from storage.outlets import outlet_name
from storage.schema import articles, events

_QUIET = 12 * HOUR  # a shorter lead is a scoop, or a night
_FEWEST_WITH_STRAY = 3
_REPORTS_PER_STRAY = 5
EVENTS = select(*(column for column in events.c if column.name != "centroid"))
_EventRow = namedtuple("_EventRow", EVENTS.selected_columns.keys())  # type: ignore[misc]


def strays(rows: Sequence[AnyRow]) -> int:
    """How many of an event's articles come before its start. They are in order of time, the undated last.

    The start follows a silence that is longer than the next three reports take, and few articles precede it.
    """
    times = [row.published_at for row in rows if row.published_at is not None]
    if len(times) < _FEWEST_WITH_STRAY:
        return 0
    for at in range(max(1, len(times) // _REPORTS_PER_STRAY), 0, -1):
        silence = times[at] - times[at - 1] - DAY * rows[at - 1].date_only
        if silence >= _QUIET and silence > times[at : at + 3][-1] - times[at]:
            return at
    return 0


def from_start(rows: Sequence[AnyRow]) -> list[AnyRow]:
    """An event's articles, given in order of time, with its first report first and its strays last."""
    early = strays(rows)
    return [*rows[early:], *rows[:early]]


def time_of(row: AnyRow) -> int | None:
    """An article's time, which still says whether it is a date alone."""
    seconds: int | None = DaySeconds(row.published_at) if row.date_only else row.published_at
    return seconds


def dated_reports(
    connection: Connection, event_ids: Collection[int], *conditions: ColumnElement[bool]
) -> dict[int, list[AnyRow]]:
    """By event, its dated articles in order of time."""
    query = select(*articles.c["event_id", "key", "published_at", "date_only"])
    query = query.where(among(connection, articles.c.event_id, event_ids), articles.c.published_at.is_not(None))
    found = defaultdict(list)
    for row in connection.execute(query.where(*conditions).order_by(articles.c.published_at, articles.c.key)):
        found[row.event_id].append(row)
    return found


def first_reports(
    connection: Connection, event_ids: Collection[int], *conditions: ColumnElement[bool]
) -> dict[int, AnyRow]:
    """By dated event, the `key`, `published_at` and `date_only` of the article that starts it.

    Conditions on articles, such as `days.published_in(None, until, zone)`, give the start as it was known then.
    """
    return {event: rows[strays(rows)] for event, rows in dated_reports(connection, event_ids, *conditions).items()}


def started(connection: Connection, query: Select[*tuple[Any, ...]]) -> list[AnyRow]:
    """The rows of a query on `EVENTS`, each with its start as `first_at`. Only doubtful events' articles are read."""
    found: dict[int, Any] = {row.id: _EventRow(*row) for row in connection.execute(query)}
    for event, own in dated_reports(connection, [each for each, row in found.items() if _is_in_doubt(row)]).items():
        found[event] = found[event]._replace(first_at=time_of(own[strays(own)]), last_at=time_of(own[-1]))
    return list(found.values())


def in_time(event: AnyRow) -> tuple[bool, int, int]:
    """The key that sorts events by their starts, the undated last."""
    return event.first_at is None, event.first_at or 0, event.id


def _is_in_doubt(event: AnyRow) -> bool:
    if event.first_at is None:
        return False
    may_have_stray = event.articles >= _FEWEST_WITH_STRAY and event.last_at - event.first_at >= _QUIET
    return bool(may_have_stray or not event.first_at % DAY or not event.last_at % DAY)


def without_strays(rows: Iterable[AnyRow]) -> list[AnyRow]:
    """Of articles of any events, in order of time."""
    rows, by_event = list(rows), defaultdict[int, list[AnyRow]](list)
    for row in rows:
        by_event[row.event_id] += [] if row.published_at is None else [row]
    early = {row.key for own in by_event.values() for row in own[: strays(own)]}
    return [row for row in rows if row.key not in early]


def sole_first(rows: Sequence[AnyRow]) -> str | None:
    """The outlet of the first of these articles, unless another may have been as early. Earlier ones are strays."""
    first = rows[0]
    others = [row.published_at for row in rows if row.outlet != first.outlet]
    if first.published_at is None:
        return None if others else outlet_name(first.source, first.url)
    end = first.published_at + (DAY if first.date_only else 1)
    is_tied = any(at is not None and first.published_at <= at < end for at in others)
    return None if is_tied else outlet_name(first.source, first.url)

"""Which day an article is on. A date without a time is that calendar day in every zone."""

from datetime import UTC, date, datetime, timedelta, tzinfo
from typing import Self

from sqlalchemy import Boolean, ColumnElement, and_, func, or_, true

from matcher.article import DAY
from storage.schema import articles

Span = tuple[int | None, int | None]  # Unix seconds; both ends are included, and None leaves an end open


class CalendarDay(datetime):
    """A date without a time. It reads as midnight UTC, and stays on its day when it is moved to another zone."""

    def astimezone(self, tz: tzinfo | None = None) -> Self:
        return self.replace(tzinfo=tz or UTC)


class DaySeconds(int):
    """The Unix seconds of a date without a time, where a cluster's time has no `date_only` beside it."""


class Cutoff(int):
    """The Unix seconds up to which a reader sees, with the zone that says which days have begun by then."""

    zone: tzinfo

    def __new__(cls, seconds: int, zone: tzinfo = UTC) -> Self:
        cutoff = super().__new__(cls, seconds)
        cutoff.zone = zone
        return cutoff


def zone_of(at: int) -> tzinfo:
    return at.zone if isinstance(at, Cutoff) else UTC


def moment(seconds: int | None, date_only: bool = False) -> datetime | None:
    if seconds is None:
        return None
    kind = CalendarDay if date_only or isinstance(seconds, DaySeconds) else datetime
    return kind(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds)


def day_of(when: datetime, zone: tzinfo) -> date:
    """The reader's day of a time that `moment` gave."""
    return when.astimezone(zone).date()


def wall_clock(seconds: int, zone: tzinfo) -> int:
    """The second at which clocks in UTC show what this zone's show now. Dates without a time are compared with it."""
    # The ends of the calendar cannot be moved to another zone, so their offset is that of a day within it.
    within = min(max(seconds, -62_000_000_000), 253_000_000_000)
    offset = (datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=within)).astimezone(zone).utcoffset()
    return seconds + int(offset.total_seconds() if offset else 0)


def published_in(since: int | None, until: int | None, zone: tzinfo = UTC) -> list[ColumnElement[bool]]:
    """`day_of` as conditions on articles: a date without a time counts from the start of that day in this zone."""
    since, until = (None if each is None else int(each) for each in (since, until))
    span, dates = (
        (since, until),
        (None if since is None else wall_clock(since, zone), None if until is None else wall_clock(until, zone)),
    )
    if dates == span:
        return _between(span)
    widest = _between((None if since is None else since - DAY, None if until is None else until + DAY))
    alone = articles.c.date_only
    return [*widest, or_(and_(alone, *_between(dates)), and_(~alone, *_between(span)))]


def published_by(at: int) -> ColumnElement[bool]:
    """An undated article counts as there from the start.

    It is not written with OR, or SQLite would walk the index of dates through all that came before.
    """
    return func.coalesce(and_(*published_in(None, at, zone_of(at))), true(), type_=Boolean)


def reach(at: int) -> list[int]:
    """Up to the first of these two times every article is `published_by` then, and after the second none is."""
    return sorted([int(at), wall_clock(at, zone_of(at))])


def _between(span: Span) -> list[ColumnElement[bool]]:
    at, (since, until) = articles.c.published_at, span
    return [*([] if since is None else [at >= since]), *([] if until is None else [at <= until])]

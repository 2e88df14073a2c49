"""When a watch's messages are due."""

from datetime import date, datetime, time, timedelta

from storage.backends.sql import AnyRow
from streams.settings import zone_named


def due_at(watch: AnyRow, now: int) -> int:
    """For an alert that is found now."""
    if watch.every is None:
        return now
    if watch.every == "day":
        return briefing_due_at(watch, next_briefing_day(watch, now))
    local = datetime.fromtimestamp(now, zone_named(watch.timezone))
    return now - 60 * local.minute - local.second + 3600


def next_briefing_day(watch: AnyRow, now: int) -> int:
    """As an ordinal. A day's briefing goes out on the day after."""
    today = datetime.fromtimestamp(now, zone_named(watch.timezone)).toordinal()
    return today if briefing_due_at(watch, today - 1) <= now else today - 1


def briefing_due_at(watch: AnyRow, day: int) -> int:
    after = date.fromordinal(day) + timedelta(days=1)
    return int(datetime.combine(after, time(watch.hour), zone_named(watch.timezone)).timestamp())

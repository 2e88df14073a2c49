"""Times as readers see them."""

from datetime import UTC, date, datetime, time, tzinfo


def date_alone(moment: datetime, zone: tzinfo = UTC) -> date | None:
    """A date with no time of day is stored as midnight: in UTC, or in the zone that it was read in."""
    local = (moment.astimezone(each) for each in (UTC, zone))
    return next((each.date() for each in local if each.time() == time()), None)

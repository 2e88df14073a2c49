"""Times as callers give them in queries."""

from datetime import UTC, date, datetime, time, tzinfo

from matcher.errors import BadQueryError

When = datetime | date | str | None


def seconds(name: str, when: When, *, end: bool = False, zone: tzinfo = UTC) -> int | None:
    """`zone` is for one that names none. A date alone means its first second or, with `end`, its last."""
    if when is None or when == "":
        return None
    text = when if isinstance(when, str) else when.isoformat()
    try:
        moment = datetime.fromisoformat(text)
        if end and len(text) <= len("2025-03-01"):
            moment = datetime.combine(moment, time(23, 59, 59, fold=1))
        return int((moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp())
    except (ValueError, OverflowError):
        raise BadQueryError(
            "{name} must be an ISO 8601 date or time, such as 2025-03-01, not {text!r}", name=name, text=text[:40]
        ) from None

"""Times as callers give them in queries."""

from datetime import UTC, date, datetime

from matcher.article import DAY
from matcher.errors import BadQueryError

When = datetime | date | str | None


def seconds(name: str, when: When, *, end: bool = False) -> int | None:
    """Without a zone it is UTC. A date alone means its first second or, with `end`, its last."""
    if when is None or when == "":
        return None
    text = when if isinstance(when, str) else when.isoformat()
    try:
        moment = datetime.fromisoformat(text)
        found = int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
    except (ValueError, OverflowError):
        raise BadQueryError(f"{name} must be an ISO 8601 date or time, such as 2025-03-01, not {text[:40]!r}") from None
    return found + (DAY - 1 if end and len(text) <= len("2025-03-01") else 0)

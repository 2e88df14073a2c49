"""What readers give."""

import json
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

from streams.sources.refusals import Refusal


class Row(NamedTuple):
    origin: str
    record: Any
    namespace: str = ""  # for an id that is unique only within its feed
    has_own_names: bool = True  # False where the reader chose the names, so that no --map applies

    def refused(self, reason: str) -> Refusal:
        try:
            return Refusal.of(self.origin, reason, json.dumps(self.record, ensure_ascii=False))
        except RecursionError:
            return Refusal(self.origin, reason, b"")


class Subscription(NamedTuple):
    """A feed that an OPML list names."""

    origin: str
    url: str
    title: str = ""


Rows = Iterator[Row | Refusal | Subscription]


def as_json(value: Any) -> Any:
    """For what typed formats and Python programs hold: dates, bytes, decimals and numpy's numbers."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, dict):
        return {str(name): as_json(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(each) for each in value]
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return as_json(value.tolist()) if hasattr(value, "tolist") else str(value)

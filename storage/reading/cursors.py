"""Cursors: where a list left off, in a form that clients treat as opaque."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from matcher.errors import BadQueryError

Row = TypeVar("Row")
MAX_INTEGER = 2**63 - 1


def decode(cursor: str, kind: str, count: int) -> list[int]:
    name, *parts = cursor.split("_")
    try:
        values = [int(part) for part in parts]
    except ValueError:
        values = []
    if name != kind or len(values) != count or any(abs(value) > MAX_INTEGER for value in values):
        raise BadQueryError("cursor is not one that this list gave")
    return values


def cut(
    rows: Sequence[Row], limit: int, kind: str, position: Callable[[Row], Sequence[int]]
) -> tuple[Sequence[Row], str | None]:
    """From up to `limit + 1` rows to a page of them and the next cursor."""
    if len(rows) <= limit:
        return rows, None
    return rows[:limit], "_".join([kind, *map(str, position(rows[limit - 1]))])

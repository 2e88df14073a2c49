"""Records corrections and their pins."""

import json
import time
from collections.abc import Collection, Iterable
from typing import Any, Literal, NamedTuple

from sqlalchemy import Connection, delete, insert, update

from matcher.article import Level
from matcher.errors import ConflictError
from storage.backends.sql import AnyRow, among, storable
from storage.schema import corrections, pins
from storage.writing.locks import advance_counter

Retired = dict[Level, dict[int, list[int]]]  # each id that was merged away, with those that then redirected to it


class Pin(NamedTuple):
    """An article's part in a constraint and, if the correction moved it, where it was."""

    article: int
    role: Literal["named", "beside", "left"]
    was_event: int | None = None
    was_story: int | None = None
    was_original: int | None = None


def record(
    connection: Connection, facts: dict[str, Any], subjects: dict[str, Any], pinned: Iterable[Pin], retired: Retired
) -> int:
    (number,) = advance_counter(connection, "corrections", 1)
    facts = {name: storable(value) if isinstance(value, str) else value for name, value in facts.items()}
    packed = {"subjects": json.dumps(subjects), "retired": json.dumps(retired)}
    connection.execute(insert(corrections).values(id=number, made_at=int(time.time()), **facts, **packed))
    if rows := [{"correction": number, **pin._asdict()} for pin in pinned]:
        connection.execute(insert(pins), rows)
    return number


def unpack_retired(packed: str) -> Retired:
    return {level: {int(each): earlier for each, earlier in own.items()} for level, own in json.loads(packed).items()}


def refuse_undone(correction: AnyRow) -> None:
    if correction.undone_at is not None:
        raise ConflictError(f"correction {correction.id} is already undone")


def mark_undone(connection: Connection, correction_id: int) -> None:
    connection.execute(update(corrections).where(corrections.c.id == correction_id).values(undone_at=int(time.time())))
    connection.execute(delete(pins).where(pins.c.correction == correction_id))


def unpin(connection: Connection, keys: Collection[int]) -> None:
    connection.execute(delete(pins).where(among(connection, pins.c.article, keys)))

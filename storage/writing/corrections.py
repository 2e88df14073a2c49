"""Records corrections and their pins."""

import json
import time
from collections.abc import Collection, Iterable
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, delete, false, insert, or_, select, update

from matcher.article import Level
from matcher.errors import ConflictError
from storage.backends.sql import AnyRow, among, insert_all, storable
from storage.schema import corrections, pins
from storage.writing.locks import advance_counter

MARKS = ("rename", "pin", "hide", "lead")  # the kinds that say how a cluster is shown, and move nothing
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
    insert_all(connection, pins, [{"correction": number, **pin._asdict()} for pin in pinned])
    return number


def unpack_retired(packed: str) -> Retired:
    return {level: {int(each): earlier for each, earlier in own.items()} for level, own in json.loads(packed).items()}


def refuse_undone(correction: AnyRow) -> None:
    if correction.undone_at is not None:
        raise ConflictError(f"correction {correction.id} is already undone")


def mark_undone(connection: Connection, correction_id: int) -> None:
    connection.execute(update(corrections).where(corrections.c.id == correction_id).values(undone_at=int(time.time())))
    connection.execute(delete(pins).where(pins.c.correction == correction_id))


def release(connection: Connection, earlier: Collection[int], keys: Collection[int], by: int) -> None:
    """These articles no longer fall under those corrections, until the one that moved them again is undone."""
    own = among(connection, pins.c.correction, earlier), among(connection, pins.c.article, keys)
    connection.execute(update(pins).where(*own, pins.c.released_by.is_(None)).values(released_by=by))


def _about(connection: Connection, retired: Retired) -> ColumnElement[bool]:
    ids = {level: [*own, *(each for earlier in own.values() for each in earlier)] for level, own in retired.items()}
    about = (and_(corrections.c.level == level, among(connection, corrections.c.cluster, ids[level])) for level in ids)
    return and_(corrections.c.undone_at.is_(None), or_(false(), *about))


def supersede(connection: Connection, retired: Retired, by: int) -> None:
    """What was said of clusters that an editor merged away does not pass to their heirs, but for a pin."""
    own = _about(connection, retired), corrections.c.kind != "pin", corrections.c.superseded_by.is_(None)
    connection.execute(update(corrections).where(*own).values(superseded_by=by))


def reinstate(connection: Connection, undone: int) -> None:
    """All that a correction had released or superseded."""
    connection.execute(update(pins).where(pins.c.released_by == undone).values(released_by=None))
    connection.execute(update(corrections).where(corrections.c.superseded_by == undone).values(superseded_by=None))


def marks_on(connection: Connection, retired: Retired) -> list[int]:
    own = _about(connection, retired), corrections.c.kind.in_(MARKS)
    return list(connection.scalars(select(corrections.c.id).where(*own)))


def unpin(connection: Connection, keys: Collection[int]) -> None:
    connection.execute(delete(pins).where(among(connection, pins.c.article, keys)))

"""The consumers' cursors, and the stretches of the change log that they read."""

from typing import Literal

from sqlalchemy import Connection, delete, select, union, update

from storage.reading.changes import last_seq
from storage.schema import LINK_CHANGES, changes, counters, mentions, name_pairs, spellings

Consumer = Literal["entities", "links", "alerts"]
_NEW_TEXT = ("article.placed", "article.updated", "article.deleted", "article.pruned")


def cursor(connection: Connection, consumer: Consumer, *, lock: bool = False) -> int:
    """The last entry that it has dealt with. Whoever writes its tables holds this lock, that of entities first."""
    query = select(counters.c.value).where(counters.c.name == f"consumed:{consumer}")
    return int(connection.execute(query.with_for_update() if lock else query).scalar_one())


def move_cursor(connection: Connection, consumer: Consumer, seq: int) -> None:
    connection.execute(update(counters).where(counters.c.name == f"consumed:{consumer}").values(value=seq))


def changed_articles(connection: Connection, after: int, most: int) -> tuple[list[int], int]:
    """Their keys, and the last entry read."""
    until = min(last_seq(connection), after + most)
    query = select(changes.c.article).where(changes.c.seq.between(after + 1, until), changes.c.kind.in_(_NEW_TEXT))
    return list(connection.scalars(query.distinct())), until


def changed_stories(connection: Connection, after: int, until: int) -> set[int]:
    inside = changes.c.seq.between(after + 1, until), changes.c.kind.not_in(LINK_CHANGES)
    heirs = select(changes.c.heir_id).where(*inside, changes.c.kind.startswith("story."))
    return set(connection.scalars(union(select(changes.c.story_id).where(*inside), heirs))) - {None}


def start_over(connection: Connection) -> None:
    """Links stay until they are judged again, so that the change log tells only of the difference."""
    for consumer in ("entities", "links"):
        cursor(connection, consumer, lock=True)
        move_cursor(connection, consumer, 0)
    for table in (mentions, spellings, name_pairs):
        connection.execute(delete(table))

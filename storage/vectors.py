"""The encoder that a database remembers, and the vectors that it gave articles."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from sqlalchemy import Connection, Select, delete, func, insert, select

from storage import changes
from storage.backends.sql import among, upsert
from storage.schema import article_vectors, articles, contents, encoders

_LEAD_CHARS = 300


class ChosenEncoder(NamedTuple):
    id: str  # empty if the choice was to have none
    name: str


class Opening(NamedTuple):
    """The start of one version of an article."""

    key: int
    arrival: int
    pruned: bool
    language: str
    title: str
    lead: str


def chosen_encoder(connection: Connection, *, lock: bool = False) -> ChosenEncoder | None:
    """With `lock`, it stays so until the transaction ends. The lock is that of the link consumer's cursor."""
    if lock:
        changes.cursor(connection, "links", lock=True)
    row = connection.execute(select(encoders)).first()
    return None if row is None else ChosenEncoder(*row)


def choose_encoder(connection: Connection, chosen: ChosenEncoder) -> None:
    """With other weights than before, the vectors are dropped and every story is to be linked again."""
    before = chosen_encoder(connection, lock=True)
    connection.execute(delete(encoders))
    connection.execute(insert(encoders).values(chosen._asdict()))
    if chosen.id != (before.id if before else ""):
        connection.execute(delete(article_vectors))
        changes.move_cursor(connection, "links", 0)


def with_current_vector(encoder: str) -> Select[int]:
    """The keys of the articles with a vector of their current version."""
    same = (articles.c.key == article_vectors.c.key) & (articles.c.arrival == article_vectors.c.arrival)
    return select(article_vectors.c.key).join(articles, same).where(article_vectors.c.encoder == encoder)


def _current(connection: Connection, encoder: str, keys: Collection[int]) -> Select[int]:
    return with_current_vector(encoder).where(among(connection, article_vectors.c.key, keys))


def stored_vectors(connection: Connection, encoder: str, keys: Collection[int]) -> dict[int, bytes]:
    rows = connection.execute(_current(connection, encoder, keys).add_columns(article_vectors.c.vector))
    return {row.key: row.vector for row in rows}


def without_vectors(connection: Connection, encoder: str, keys: Collection[int]) -> list[int]:
    return sorted(set(keys).difference(connection.scalars(_current(connection, encoder, keys))))


def openings(connection: Connection, keys: Collection[int]) -> list[Opening]:
    lead = func.substr(contents.c.text, 1, _LEAD_CHARS)
    query = select(*articles.c["key", "arrival", "pruned", "language"], contents.c.title, lead)
    query = query.join_from(articles, contents, contents.c.key == articles.c.key)
    return list(map(Opening._make, connection.execute(query.where(among(connection, articles.c.key, keys)))))


def save_vectors(connection: Connection, encoder: str, vectors: Mapping[Opening, bytes]) -> None:
    """Leaves out the articles that were deleted, pruned or updated while they were being encoded."""
    named = among(connection, articles.c.key, [each.key for each in vectors])
    versions = {tuple(row) for row in connection.execute(select(*articles.c["key", "arrival", "pruned"]).where(named))}
    rows = [
        {"key": each.key, "encoder": encoder, "arrival": each.arrival, "vector": vector}
        for each, vector in vectors.items()
        if (each.key, each.arrival, each.pruned) in versions
    ]
    upsert(connection, article_vectors, rows)

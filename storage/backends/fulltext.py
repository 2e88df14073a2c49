"""The full-text index: FTS5 in SQLite, and a GIN index on a tsvector in Postgres. Neither holds the text."""

from collections.abc import Collection, Mapping

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    TableClause,
    cast,
    column,
    literal,
    literal_column,
    select,
    table,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY, TSQUERY

from matcher.text.search_terms import Query, index_terms
from storage.backends.sql import among, is_postgres
from storage.schema import FULL_TEXT, contents

BLOCK = 8192  # Postgres also indexes each key's block, so that a search can ask for recent articles only
_MOST_BLOCKS_LISTED = 32


def in_blocks(blocks: range) -> ColumnElement[bool]:
    """For Postgres. Neither form can use the primary key, which would have the planner read and test every row."""
    if len(blocks) > _MOST_BLOCKS_LISTED:
        return literal_column(f"key / {BLOCK}").between(blocks.start, blocks.stop - 1)
    return literal_column(f"ARRAY[key / {BLOCK}]").bool_op("&&")(literal(list(blocks), ARRAY(BigInteger)))


def add(connection: Connection, terms: Mapping[int, str]) -> None:
    """By key, the `index_terms` of each article's title and text."""
    into = "(key, terms) VALUES (:key, array_to_tsvector(array_remove(string_to_array(:terms, ' '), '')))"
    _for_each(connection, into if is_postgres(connection) else "(rowid, terms) VALUES (:key, :terms)", terms)


def remove(connection: Connection, keys: Collection[int]) -> None:
    """Call it while the indexed text is still stored: FTS5 must be told again what it indexed."""
    if is_postgres(connection):
        connection.execute(text(f"DELETE FROM {FULL_TEXT} WHERE key = ANY(:keys)"), {"keys": list(keys)})
        return
    stored = select(contents.c.key, contents.c.title, contents.c.text).where(among(connection, contents.c.key, keys))
    terms = {key: index_terms(title, body) for key, title, body in connection.execute(stored)}
    _for_each(connection, f"({FULL_TEXT}, rowid, terms) VALUES ('delete', :key, :terms)", terms)


def _for_each(connection: Connection, into: str, terms: Mapping[int, str]) -> None:
    if rows := [{"key": key, "terms": own} for key, own in terms.items()]:
        connection.execute(text(f"INSERT INTO {FULL_TEXT} {into}"), rows)


def matching(connection: Connection, query: Query) -> tuple[TableClause, ColumnElement[int], ColumnElement[bool]]:
    """The index, its key, and the condition that an entry holds all of the query."""
    if is_postgres(connection):
        index = table(FULL_TEXT, column("key", BigInteger), column("terms"))
        wanted = " & ".join([*(f"'{term}'" for term in query.terms), *(f"'{start}':*" for start in query.prefixes)])
        return index, index.c.key, index.c.terms.bool_op("@@")(cast(wanted, TSQUERY))
    index = table(FULL_TEXT, column("rowid", BigInteger), column(FULL_TEXT))
    wanted = " ".join([*(f'"{term}"' for term in query.terms), *(f'"{start}"*' for start in query.prefixes)])
    return index, index.c.rowid, index.c[FULL_TEXT].bool_op("MATCH")(wanted)

"""The full-text index: FTS5 in SQLite, and a GIN index on a tsvector in Postgres. Neither holds the text."""

from collections.abc import Collection, Mapping

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Select,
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

from matcher.text.search_terms import Lookup, index_terms
from storage.backends.sql import among, is_postgres
from storage.schema import FULL_TEXT, articles, contents

BLOCK = 8192  # Postgres also indexes each key's block, so that a search can ask for recent articles only
_MOST_BLOCKS_LISTED = 32
_MANY = 100
# Room for `merge_pending` to do its work elsewhere, and a quicker compression where the server has it.
_FOR_MANY = (
    "SELECT set_config(name, wanted, true) FROM pg_settings "
    "JOIN (VALUES ('gin_pending_list_limit', '32MB'), ('default_toast_compression', 'lz4')) AS own (name, wanted) "
    "USING (name) WHERE enumvals IS NULL OR wanted = ANY(enumvals)"
)
_FOR_SEARCH = "enable_seqscan=off", "jit=off", "work_mem='32MB'", "random_page_cost=1.1", "parallel_tuple_cost=0.01"
_POSTGRES = table(FULL_TEXT, column("key", BigInteger), column("terms"))
_SQLITE = table(FULL_TEXT, column("rowid", BigInteger), column(FULL_TEXT))


def in_blocks(blocks: range) -> ColumnElement[bool]:
    """For Postgres. Neither form can use the primary key, which would have the planner read and test every row."""
    if len(blocks) > _MOST_BLOCKS_LISTED:
        return literal_column(f"key / {BLOCK}").between(blocks.start, blocks.stop - 1)
    return literal_column(f"ARRAY[key / {BLOCK}]").bool_op("&&")(literal(list(blocks), ARRAY(BigInteger)))


def add(connection: Connection, terms: Mapping[int, str]) -> None:
    """By key, the `index_terms` of each article's title and text."""
    if is_postgres(connection) and len(terms) >= _MANY:
        connection.exec_driver_sql(_FOR_MANY)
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


def clear(connection: Connection) -> None:
    all_of_fts5 = f"INSERT INTO {FULL_TEXT} ({FULL_TEXT}) VALUES ('delete-all')"
    connection.exec_driver_sql(f"DELETE FROM {FULL_TEXT}" if is_postgres(connection) else all_of_fts5)


def merge_seldom(connection: Connection) -> None:
    """FTS5 rewrites its segments four at a time by default, which is a third of the cost of indexing."""
    for option in () if is_postgres(connection) else ("'automerge', 16", "'crisismerge', 32"):
        connection.exec_driver_sql(f"INSERT INTO {FULL_TEXT} ({FULL_TEXT}, rank) VALUES ({option})")


def merge_pending(connection: Connection) -> None:
    """For Postgres. It is most of the cost of storing Chinese, and would otherwise fall to a writer, under its lock."""
    connection.exec_driver_sql(f"SELECT gin_clean_pending_list('{FULL_TEXT}_terms')")


def _for_each(connection: Connection, into: str, terms: Mapping[int, str]) -> None:
    if rows := [{"key": key, "terms": own} for key, own in terms.items()]:
        connection.execute(text(f"INSERT INTO {FULL_TEXT} {into}"), rows)


def tsquery(lookup: Lookup) -> str:
    return " & ".join([*(f"'{term}'" for term in lookup.terms), *(f"'{start}':*" for start in lookup.prefixes)])


def satisfies(query: str) -> ColumnElement[bool]:
    return _POSTGRES.c.terms.bool_op("@@")(cast(query, TSQUERY))


def entries(connection: Connection, lookup: Lookup) -> tuple[TableClause, ColumnElement[int], ColumnElement[bool]]:
    """The index, its key, and the condition that an entry holds all of the lookup."""
    if is_postgres(connection):
        return _POSTGRES, _POSTGRES.c.key, satisfies(tsquery(lookup))
    wanted = " ".join([*(f'"{term}"' for term in lookup.terms), *(f'"{start}"*' for start in lookup.prefixes)])
    return _SQLITE, _SQLITE.c.rowid, _SQLITE.c[FULL_TEXT].bool_op("MATCH")(wanted)


def prefer_index(connection: Connection) -> None:
    """Until the transaction ends. Postgres takes unpacking every tsvector for cheap, and a look-up by key for dear."""
    if is_postgres(connection):
        connection.exec_driver_sql("; ".join(f"SET LOCAL {each}" for each in _FOR_SEARCH))


def indexed_articles(connection: Connection) -> Select[int]:
    """The keys of all articles, for `holds` to narrow."""
    prefer_index(connection)
    keys = select(articles.c.key)
    return keys.join(_POSTGRES, _POSTGRES.c.key == articles.c.key) if is_postgres(connection) else keys


def holds(connection: Connection, lookup: Lookup) -> ColumnElement[bool]:
    """A condition on `indexed_articles` that may stand under OR and NOT, as SQLite's MATCH may not."""
    _, key, condition = entries(connection, lookup)
    return condition if is_postgres(connection) else articles.c.key.in_(select(key).where(condition))

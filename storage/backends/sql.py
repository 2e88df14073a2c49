"""Small helpers that hide the differences between the two databases."""

import json
import re
from collections.abc import Collection
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Connection, Row, Table, Text, any_, func, literal, select
from sqlalchemy.dialects import postgresql, sqlite

AnyRow = Row[*tuple[Any, ...]]
_TEXTS, _INTEGERS = postgresql.ARRAY(Text), postgresql.ARRAY(BigInteger)
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def is_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def storable(text: str) -> str:
    """Postgres holds no NUL, and neither holds a lone surrogate. Offsets stay as they were."""
    return _UNSTORABLE.sub("\ufffd", text)


def ascii_lower(connection: Connection, text: ColumnElement[str]) -> ColumnElement[str]:
    """As SQLite's lower(), whatever the locale of a Postgres database."""
    return func.lower(text.collate("C") if is_postgres(connection) else text, type_=Text)


def insert_into(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    return postgresql.insert(table) if is_postgres(connection) else sqlite.insert(table)


def upsert(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    """Insert rows, or overwrite the columns that they name."""
    if rows:
        statement = insert_into(connection, table)
        changed = {name: statement.excluded[name] for name in rows[0] if not table.c[name].primary_key}
        connection.execute(statement.on_conflict_do_update(index_elements=table.primary_key, set_=changed), rows)


def upsert_tuples(connection: Connection, table: Table, rows: list[tuple[Any, ...]]) -> None:
    """Whole rows of numbers and text, straight to the driver. For narrow ones, that halves the cost."""
    if rows:
        marks = ", ".join(["%s" if is_postgres(connection) else "?"] * len(table.c))
        keys = ", ".join(table.primary_key.columns.keys())
        changed = ", ".join(f"{each.name} = excluded.{each.name}" for each in table.c if not each.primary_key)
        inserted = f"INSERT INTO {table.name} ({', '.join(table.c.keys())}) VALUES ({marks})"
        connection.exec_driver_sql(f"{inserted} ON CONFLICT ({keys}) DO UPDATE SET {changed}", rows)


def among(connection: Connection, column: ColumnElement[Any], values: Collection[Any]) -> ColumnElement[bool]:
    """IN with a single parameter, since both databases limit how many a statement may have."""
    if is_postgres(connection):
        return column == any_(literal(list(values), _TEXTS if isinstance(column.type, Text) else _INTEGERS))
    return column.in_(select(func.json_each(json.dumps(list(values))).table_valued("value").c.value))

"""Small helpers that hide the differences between the two databases."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from operator import itemgetter
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Row,
    Table,
    Text,
    any_,
    cast,
    func,
    literal,
    literal_column,
    select,
    type_coerce,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.types import NullType

AnyRow = Row[*tuple[Any, ...]]
_TEXTS, _INTEGERS = postgresql.ARRAY(Text), postgresql.ARRAY(BigInteger)
_VALUES = select(literal_column("value", Text))
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def is_postgres(connection: Connection) -> bool:
    return connection.dialect.name == "postgresql"


def storable(text: str) -> str:
    """Postgres holds no NUL, and neither holds a lone surrogate. Offsets stay as they were."""
    return _UNSTORABLE.sub("\ufffd", text)


def insert_into(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    return postgresql.insert(table) if is_postgres(connection) else sqlite.insert(table)


def insert_all(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Each row names the same columns."""
    if rows:
        _write(connection, table, rows, "")


def upsert(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert rows, or overwrite the columns that they name. Of rows with one key, the last counts."""
    if rows:
        keys = table.primary_key.columns.keys()
        changed = ", ".join(f'"{name}" = excluded."{name}"' for name in rows[0] if name not in keys)
        distinct = list(dict(zip(map(itemgetter(*keys), rows), rows, strict=True)).values())
        _write(connection, table, distinct, f"ON CONFLICT ({_quoted(keys)}) DO UPDATE SET {changed}")


def upsert_tuples(connection: Connection, table: Table, rows: Iterable[tuple[Any, ...]]) -> None:
    """Whole rows."""
    names = table.c.keys()
    upsert(connection, table, [dict(zip(names, row, strict=True)) for row in rows])


def _quoted(names: Iterable[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)


def _write(connection: Connection, table: Table, rows: Sequence[dict[str, Any]], on_conflict: str) -> None:
    """Postgres gets narrow rows as one JSON text, since its driver's work for each row costs more than storing it."""
    names = _quoted(rows[0])
    into = f"INSERT INTO {table.name} ({names})"
    if is_postgres(connection) and not table.info.get("wide"):
        source = f"SELECT {names} FROM json_populate_recordset(NULL::{table.name}, %s)"
        text = json.dumps(rows, ensure_ascii=False, default=lambda data: rf"\x{data.hex()}")
        connection.exec_driver_sql(f"{into} {source} {on_conflict}", (text,))
    else:
        marks, order = ", ".join(["%s" if is_postgres(connection) else "?"] * len(rows[0])), list(rows[0])
        values = [tuple(map(row.__getitem__, order)) for row in rows]  # the drivers bind by position much faster
        connection.exec_driver_sql(f"{into} VALUES ({marks}) {on_conflict}", values)


def integers(values: Collection[int]) -> ColumnElement[Sequence[int]]:
    """An array for Postgres. It is written out here, since the driver takes ten times as long over a list."""
    listed = json.dumps(list(values), separators=(",", ":"))[1:-1]
    return cast(type_coerce(f"{{{listed}}}", NullType()), _INTEGERS)


def among(connection: Connection, column: ColumnElement[Any], values: Collection[Any]) -> ColumnElement[bool]:
    """IN with a single parameter, since both databases limit how many a statement may have."""
    if is_postgres(connection):
        return column == any_(literal(list(values), _TEXTS) if isinstance(column.type, Text) else integers(values))
    return column.in_(_VALUES.select_from(func.json_each(json.dumps(list(values)))))

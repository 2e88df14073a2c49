"""Says which of a file's columns were used."""

from typing import Any

from matcher.errors import NewsloomError
from streams.sources.fields import FIELDS, FieldMap, columns_for
from streams.sources.formats.rows import Row
from streams.sources.formats.tables import no_columns

_MOST_COLUMNS = 200
_LIKE_A_BODY_CHARS = 200


class ColumnLog:
    def __init__(self, name: str, mapping: FieldMap) -> None:
        self._name, self._mapping = name, mapping
        self._seen: dict[str, None] = {}
        self._used: dict[tuple[str, str], None] = {}
        self._like_a_body: str | None = None

    def see(self, row: Row) -> None:
        if row.has_own_names and isinstance(row.record, dict) and len(self._seen) < _MOST_COLUMNS:
            self._seen |= dict.fromkeys(row.record)

    def see_used(self, row: Row, record: dict[str, Any], used: dict[str, str]) -> None:
        if row.has_own_names:
            self._used |= dict.fromkeys(used.items())
            if "text" not in used and not self._like_a_body:
                long = (
                    name for name, value in record.items() if isinstance(value, str) and len(value) > _LIKE_A_BODY_CHARS
                )
                self._like_a_body = next((name for name in long if name not in FIELDS), None)

    def describe(self) -> str | None:
        """Raises if the file needs a --map, or lacks a column that one names."""
        if not self._seen:
            return None
        possible = columns_for(tuple(self._seen), self._mapping)
        for field, column in self._mapping.items():
            if column and field not in possible:
                listed = ", ".join(map(repr, list(self._seen)[:20]))
                raise NewsloomError(f"{self._name}: --map {field}={column} names no column; there are {listed}")
        if not self._used and {"title", "text"}.isdisjoint(possible):
            raise NewsloomError(no_columns(self._name, list(self._seen)))
        pairs = sorted(self._used, key=lambda pair: FIELDS.index(pair[0]))
        said = "using " + ", ".join(field if field == column else f"{column!r} as {field}" for field, column in pairs)
        taken = {part for _, column in pairs for part in (column, column.partition(".")[0], *column.split(" and "))}
        if others := [name for name in self._seen if name not in taken and name not in FIELDS]:
            said += f"; also keeping {', '.join(repr(name[:40]) for name in others[:12])}" + (
                ", ..." * (len(others) > 12)
            )
        if self._like_a_body and "text" not in possible:
            said += f". There is no text column: if {self._like_a_body!r} is one, give --map text={self._like_a_body}"
        return said if pairs else None

"""What CSV and spreadsheets share: finding the header, and naming the cells under it."""

import re
from collections.abc import Sequence
from typing import Any

from streams.formulas import unguarded
from streams.sources.fields import FieldMap, columns_for, is_blank
from streams.sources.formats.rows import Row
from streams.sources.refusals import Refusal

HEADER_REACH = 50  # rows
_PAIR_COLUMNS = {"a", "b"}
_TEXT_FORMULA = re.compile(r'="([^"]*)"')  # how exports keep a long number whole


def _name(cell: Any) -> str:
    return "" if cell is None else str(cell).strip().strip("\ufeff")


def header_merit(cells: Sequence[Any], mapping: FieldMap) -> int:
    """How many fields the cells name; 0 unless a title or a text is among them."""
    names = tuple(map(_name, cells))
    fields = columns_for(names, mapping)
    return len(fields) if "title" in fields or "text" in fields else 2 * (set(names) > _PAIR_COLUMNS)


def no_header(name: str, rows: Sequence[Sequence[Any]]) -> str:
    widest = max(rows[:10], key=lambda cells: sum(not is_blank(cell) for cell in cells), default=[])
    return no_columns(name, [_name(cell) for cell in widest])


def no_columns(name: str, columns: Sequence[str]) -> str:
    found = ", ".join(repr(column[:30]) for column in columns[:12])
    return (
        f"{name}: found no title or text among the columns {found}. "
        "Name them, as in --map title=COLUMN --map text=COLUMN; a table needs a header row"
    )


class Header:
    def __init__(self, cells: Sequence[Any]) -> None:
        self._cells = list(map(_name, cells))
        self.width = len(cells)
        self._names: dict[str, None] = {}
        for number, name in enumerate(self._cells, 1):
            name = unguarded(name)
            self._names[name if name and name not in self._names else f"{name or 'column'} #{number}"] = None

    def row(self, origin: str, cells: Sequence[Any]) -> Row | Refusal | None:
        """None for an empty row, and for the header again, as in files that were joined."""
        if all(map(is_blank, cells)) or list(map(_name, cells)) == self._cells:
            return None
        if not all(map(is_blank, cells[self.width :])):
            return Row(origin, list(cells)).refused(f"{len(cells)} cells, and the header has {self.width}")
        padded = [*cells, *[None] * (self.width - len(cells))]
        named = zip(self._names, self._cells, padded, strict=False)
        return Row(origin, {name: _value(cell) for name, given, cell in named if given or not is_blank(cell)})


def _value(cell: Any) -> Any:
    if not isinstance(cell, str):
        return cell
    if found := _TEXT_FORMULA.fullmatch(cell):
        return found[1]
    return unguarded(cell).replace("\r\n", "\n").replace("\r", "\n") or None

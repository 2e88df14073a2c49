"""Results as tables, for pandas and for notebooks."""

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from datetime import datetime
from html import escape
from typing import Any

_ROWS_SHOWN = 20
_CELL_CHARS = 100


class Tabular:
    __slots__ = ()

    def _rows(self) -> Iterable[Any]:
        """Dataclasses, each a row."""
        raise NotImplementedError

    def _caption(self) -> str:
        return ""

    def to_pandas(self) -> Any:
        """A DataFrame, with a nested result's fields in columns such as `story_title`. It needs pandas."""
        import pandas

        return pandas.DataFrame([_flat(row) for row in self._rows()]).convert_dtypes(convert_string=False)

    def _repr_html_(self) -> str:
        every = list(self._rows())
        rows = [{name: _shown(value) for name, value in _flat(row).items()} for row in every[:_ROWS_SHOWN]]
        columns = dict.fromkeys(name for row in rows for name, text in row.items() if text)
        lines = ["".join(f"<th>{name}</th>" for name in columns)]
        lines += ["".join(f"<td>{escape(row.get(name, ''))}</td>" for name in columns) for row in rows]
        rest = f"<p>and {len(every) - len(rows):,} more rows</p>" if len(every) > len(rows) else ""
        table = f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>" if rows else "<p>No rows.</p>"
        # Or a notebook would read what lies between two dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(self._caption())}</p>{table}{rest}</div>'


def _flat(row: Any, prefix: str = "") -> dict[str, Any]:
    cells: dict[str, Any] = {}
    for name, value in ((each.name, getattr(row, each.name)) for each in fields(row)):
        cells |= _flat(value, f"{prefix}{name}_") if is_dataclass(value) else {prefix + name: value}
    return cells


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        text = "; ".join(str(each.title if hasattr(each, "url") else getattr(each, "text", each)) for each in value)
    elif isinstance(value, datetime):
        text = value.isoformat(" ", "minutes").removesuffix("+00:00")
    else:
        text = "" if value is None else str(value)
    return text if len(text) <= _CELL_CHARS else f"{text[: _CELL_CHARS - 1]}…"

"""A failure of a feed or a receiver as two columns: its English text, and the key and arguments that translate it."""

import json
from collections.abc import Callable
from typing import Any

from matcher.errors import KeyedText, NewsloomError
from storage.backends.sql import AnyRow, storable


def failure_columns(cause: str | None, clean: Callable[[str], str] = storable) -> dict[str, str | None]:
    """`clean` is applied to the English text and to every text among its arguments."""

    def encoded(value: object) -> object:
        if isinstance(value, KeyedText | NewsloomError):
            key = value.key if value.arguments else clean(value.key)
            return {"key": key, "arguments": {name: encoded(each) for name, each in value.arguments.items()}}
        return value if isinstance(value, int | float) else clean(str(value))

    return {
        "last_error": cause and clean(str(cause)),
        "last_error_keyed": json.dumps(encoded(cause)) if isinstance(cause, KeyedText) else None,
    }


def last_error(row: AnyRow) -> str | None:
    english: str | None = row.last_error
    return _decoded(json.loads(row.last_error_keyed), english) if row.last_error_keyed else english


def _decoded(stored: dict[str, Any], english: str | None = None) -> KeyedText:
    arguments = {name: _decoded(each) if isinstance(each, dict) else each for name, each in stored["arguments"].items()}
    return KeyedText(stored["key"], english, **arguments)

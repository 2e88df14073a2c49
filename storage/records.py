"""Keeps an article's record exactly as read, without storing its text twice."""

import json
import re
from typing import Any

from storage.backends.sql import storable

OWN_DIGEST = re.compile("(?:own_)*digest")  # an export puts one more own_ before these
FEED_FIELD = "newsloom.feed"  # what the reader knew of the item's feed; it goes through Kafka, and is not stored
IMAGE_FIELD = "newsloom.image"  # a picture that was found outside the record's own fields; it is stored apart
_STORED_APART = ("title", "text")
_SEE_COLUMN = True  # stands for the column's value; a title or text that is a boolean is refused


def pack_fields(record: dict[str, Any], stored: dict[str, str]) -> str:
    fields = {
        name: _SEE_COLUMN if name in _STORED_APART and value == stored[name] else value
        for name, value in record.items()
        if name not in (FEED_FIELD, IMAGE_FIELD)
    }
    packed = json.dumps(fields, ensure_ascii=False, separators=(",", ":"), default=str)
    return packed if storable(packed) == packed else json.dumps(fields, default=str)


def unpack_fields(fields: str, title: str, text: str) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(fields)
    stored = dict(zip(_STORED_APART, (title, text), strict=True))
    return record | {name: value for name, value in stored.items() if record.get(name) is _SEE_COLUMN}

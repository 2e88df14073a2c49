"""JSON Lines, arrays, and arrays wrapped in objects, of any size."""

import re
from collections.abc import Iterator
from typing import Any

from streams.sources.fields import FieldMap, columns_for, is_article
from streams.sources.formats.feeds import is_json_feed, json_feed_rows
from streams.sources.formats.rows import Row, Rows
from streams.sources.records import parse_json
from streams.sources.refusals import MAX_RECORD_BYTES, TOO_LONG, BrokenFileError, Refusal, UnreadableError
from streams.sources.text import Text

_WRAPPERS = frozenset("articles items data results result docs hits entries records news posts list rows value".split())
_WRAPPING_DEPTH = 3
_SEPARATORS = re.compile(r"[\s,:\ufeff\x1a\x1e]*+")
_IN_STRING = re.compile(r'(?:[^"\\]++|\\.)*+', re.S)
_IN_BRACKETS = re.compile(r'[^"\[\]{}]*+')
_BARE_VALUE = re.compile(r'[^\s,"\[\]{}]*+')


def json_rows(text: Text, mapping: FieldMap, *, named_lines: bool) -> Rows:
    """Line by line where it can be, since a bad line then spoils no other."""
    first, *others = (line.strip() for line in re.split(r"[\r\n]+", text.head.strip(), maxsplit=2))
    if len(first) > 2**16 and not others:
        by_line = named_lines and first.startswith("{")
    else:
        second_is_whole = bool(others) and others[0].startswith("{") and others[0].endswith("}")
        opens = first.endswith(("[", "{", ",", ":")) or (first.startswith("[") and not first.endswith("]"))
        by_line = not opens or (second_is_whole and first.startswith('{"') and not first.endswith("["))
    return _lines(text, mapping) if by_line else _Document(text, mapping).rows()


def _lines(text: Text, mapping: FieldMap) -> Rows:
    for line in text.lines():
        if content := line.strip().strip("\ufeff\x1a\x1e").removesuffix(","):
            yield from _parsed(text, f"{text.name}:{text.line}", content, mapping)


def _parsed(text: Text, origin: str, content: str, mapping: FieldMap) -> Rows:
    try:
        if fault := text.fault_in(content):
            raise UnreadableError(fault)
        value = parse_json(content)
    except UnreadableError as error:
        yield Refusal.of(origin, str(error), content)
        return
    if is_json_feed(value):
        yield from json_feed_rows(value, origin, text.base)
    elif (records := _unwrapped(value, mapping, _WRAPPING_DEPTH)) is None:
        yield Row(origin, _hit(value))
    else:
        yield from (Row(f"{origin}, record {number}", _hit(each)) for number, each in enumerate(records, 1))


def _hit(value: Any) -> Any:
    """Elasticsearch puts each record under `_source`."""
    if isinstance(value, dict) and isinstance(value.get("_source"), dict):
        return {"_id": value.get("_id")} | value["_source"]
    return value


def _unwrapped(value: Any, mapping: FieldMap, depth: int) -> list[Any] | None:
    """The records that a value wraps; None if it is a record itself."""
    if isinstance(value, list):
        return value if not value or any(isinstance(each, dict) for each in value) else None
    if not isinstance(value, dict) or not depth or "_source" in value:
        return None
    nested = {name: each for name, each in value.items() if isinstance(each, dict | list)}
    if not nested:
        return None
    own = columns_for(tuple(name for name in value if name not in nested), mapping)
    if "text" in own and own["text"][0].lower() not in ("description", "summary"):
        return None
    tables = [each for each in nested.values() if isinstance(each, dict)]
    if len(tables) == len(value):
        if is_article(value, mapping) and all(each.keys() == tables[0].keys() and "0" in each for each in tables):
            return [{name: column[row] for name, column in value.items()} for row in tables[0]]  # pandas, by column
        if not is_article(value, mapping) and len(tables) > 1 and all(is_article(each, mapping) for each in tables):
            return [
                each if "id" in columns_for(tuple(each), mapping) else {"id": key} | each for key, each in value.items()
            ]
    for name in sorted(nested, key=lambda name: name.lower() not in _WRAPPERS):
        usual = name.lower() in _WRAPPERS
        if usual or not is_article(value, mapping):
            found = _unwrapped(nested[name], mapping, depth - 1)
            if found and any(is_article(_hit(each), mapping) for each in found[:20]):
                return found
            if found is not None and usual and not is_article(value, mapping):
                return found
    return None


class _Document:
    """Cuts values out of JSON text without parsing it, so that one bad or huge record spoils no other."""

    def __init__(self, text: Text, mapping: FieldMap) -> None:
        self._text, self._mapping, self._pieces = text, mapping, text.pieces()
        self._buffer, self._at, self._line = "", 0, 1

    def rows(self) -> Rows:
        while start := self._peek():
            origin = self._origin
            if start == "[":
                yield from self._array()
            elif start == "{" and self._is_too_long():
                inside = self._wrapped(_WRAPPING_DEPTH)
                yield next(inside, Refusal(origin, TOO_LONG, b""))
                yield from inside
            else:
                yield from _parsed(self._text, origin, self._take(), self._mapping)

    @property
    def _origin(self) -> str:
        return f"{self._text.name}:{self._line}"

    def _array(self) -> Rows:
        for number in self._members("]"):
            yield from _parsed(self._text, f"{self._origin}, record {number}", self._take(), self._mapping)

    def _wrapped(self, depth: int) -> Rows:
        """Streams the articles inside an object that is too long to hold."""
        for _ in self._members("}"):
            name, start = self._take().strip('"').lower(), self._peek()
            if start == "[" and (name in _WRAPPERS or self._is_too_long()):
                yield from self._array()
            elif start == "{" and depth and self._is_too_long():
                yield from self._wrapped(depth - 1)
            else:
                self._take()

    def _members(self, closing: str) -> Iterator[int]:
        self._advance(self._at + 1)
        number = 0
        while (start := self._peek()) != closing:
            if not start:
                raise BrokenFileError(f"{self._origin}: cut short, with no closing {closing}")
            yield (number := number + 1)
        self._advance(self._at + 1)

    def _advance(self, to: int) -> str:
        passed, self._at = self._buffer[self._at : to], to
        self._line += passed.count("\n")
        return passed

    def _refill(self) -> bool:
        piece = next(self._pieces, None)
        self._buffer, self._at = self._buffer[self._at :] + (piece or ""), 0
        return piece is not None

    def _end_of(self, pattern: re.Pattern[str], start: int) -> int:
        found = pattern.match(self._buffer, start)
        assert found is not None
        return found.end()

    def _peek(self) -> str:
        while True:
            self._advance(self._end_of(_SEPARATORS, self._at))
            if self._at < len(self._buffer) or not self._refill():
                return self._buffer[self._at : self._at + 1]

    def _is_too_long(self) -> bool:
        """Looks ahead, and leaves the place as it was."""
        line, parts, size = self._line, [], 0
        for part in self._parts():
            parts.append(part)
            if (size := size + len(part)) > MAX_RECORD_BYTES:
                break
        if len(parts) == 1 and self._at >= size:
            self._at -= size
        else:
            self._buffer, self._at = "".join(parts) + self._buffer[self._at :], 0
        self._line = line
        return size > MAX_RECORD_BYTES

    def _take(self) -> str:
        """The next value. One over the limit is cut just past it."""
        parts, size = [], 0
        for part in self._parts():
            if size <= MAX_RECORD_BYTES:
                parts.append(part)
            size += len(part)
            self._text.check_skipped(size)
        return "".join(parts)

    def _parts(self) -> Iterator[str]:
        start = self._peek()
        if start in ("]", "}"):  # out of place
            yield self._advance(self._at + 1)
            return
        if start not in ('"', "[", "{"):
            while (end := self._end_of(_BARE_VALUE, self._at)) == len(self._buffer):
                yield self._advance(end)
                if not self._refill():
                    return
            yield self._advance(end)
            return
        at, depth, in_string = self._at, 0, False
        while True:
            at = self._end_of(_IN_STRING if in_string else _IN_BRACKETS, at)
            char = self._buffer[at : at + 1]
            if char in ("", "\\"):
                yield self._advance(at)
                if not self._refill():
                    yield self._advance(len(self._buffer))
                    return
                at = 0
                continue
            at += 1
            in_string ^= char == '"'
            depth += (char in "[{") - (char in "]}")
            if not depth and not in_string:
                yield self._advance(at)
                return

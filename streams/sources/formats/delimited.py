"""CSV and TSV."""

import csv
import io
import re
import tempfile
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from streams.sources.fields import FieldMap
from streams.sources.files import temporary_space
from streams.sources.formats.rows import Rows
from streams.sources.formats.tables import HEADER_REACH, Header, header_merit
from streams.sources.refusals import MAX_RECORD_BYTES, TOO_LONG, Refusal
from streams.sources.text import Text

_DELIMITERS = ",\t;|"
_NO_FIELD_LIMIT = 2**31 - 1  # records have a limit of their own
_INSIDE_QUOTES = re.compile(r'(?:[^"]++|"")*+')


class Layout(NamedTuple):
    merit: int
    line: int  # on which the header ends
    delimiter: str
    cells: list[str]
    padded: bool  # with a space after each delimiter


def layouts(head: str, mapping: FieldMap) -> Iterator[Layout]:
    """Each of the first rows, read with each delimiter."""
    csv.field_size_limit(max(csv.field_size_limit(), _NO_FIELD_LIMIT))
    for number, line in enumerate(islice(io.StringIO(head, newline=""), HEADER_REACH), 1):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            yield Layout(header_merit(cells, mapping), number, delimiter, cells, f"{delimiter} " in line)


def best_layout(head: str, mapping: FieldMap) -> Layout:
    found = layouts(head, mapping)
    return max(
        found,
        key=lambda each: (
            each.merit,
            -each.line if each.merit else 0,
            len(each.cells) * (each.merit > 0 or each.line < 6),
        ),
    )


class _Lines:
    """Remembers the lines of the record in hand, so that they can be read again in another way."""

    def __init__(self, text: Text) -> None:
        self._text, self._again = text, deque[str]()
        self._lines: Iterator[str] = text.lines()
        self.held: list[str] = []
        self.size = self.done = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if self.size > MAX_RECORD_BYTES:
            raise csv.Error(TOO_LONG)
        self.held.append(self._again.popleft() if self._again else next(self._lines))
        self.size += len(self.held[-1])
        return self.held[-1]

    def finish(self, count: int) -> str:
        """Is done with that many of the held lines, and returns them."""
        self._again.extendleft(reversed(self.held[count:]))
        taken, self.held, self.size = self.held[:count], [], 0
        self.done += count
        return "".join(taken)

    def skip_cell(self, delimiter: str) -> bool:
        """Is done with the lines up to the end of a record whose quoted cell is open. If it has no end, they stay."""
        with temporary_space():
            passed = tempfile.TemporaryFile("w+", encoding="utf-8", errors="surrogatepass", newline="")  # noqa: SIM115
            size, rest = 0, chain(self._again, self._lines)
            for count, line in enumerate(rest, 1):
                size += passed.write(line)
                self._text.check_skipped(size)
                if after := _INSIDE_QUOTES.sub("", line, 1):
                    if after[1:2] not in (delimiter, "\r", "\n", ""):
                        break
                    if after.count('"') % 2:
                        passed.close()
                        self._lines, self._again, self.done = rest, deque(), self.done + count
                        return True
            passed.seek(0)
        self._lines, self._again = chain(_drained(passed), rest), deque()
        return False


def _drained(file: IO[str]) -> Iterator[str]:
    with file:
        yield from file


def delimited_rows(text: Text, layout: Layout) -> Rows:
    lines, header = _Lines(text), Header(layout.cells)
    lines.finish(len(list(islice(lines, layout.line))))
    for line in lines:
        if not line.strip("\r\n"):
            lines.finish(1)
            continue
        lines.finish(0)
        origin = f"{text.name}:{lines.done + 1}"
        cells, content = _record(lines, layout, header.width)
        if len(content) > MAX_RECORD_BYTES:
            yield Refusal.of(origin, TOO_LONG, content)
        elif cells is None:
            yield Refusal.of(origin, "a quotation mark is not closed, or one inside a cell is not doubled", content)
        elif fault := text.fault_in(content):
            yield Refusal.of(origin, fault, content)
        elif len(cells) == 1 and header.width > 2 and content.strip("\r\n\x1a\t \0"):
            yield Refusal.of(origin, f"1 cell, and the header has {header.width}", content)
        elif content.strip("\r\n\x1a\0") and (row := header.row(origin, cells)):
            yield row


def _record(lines: _Lines, layout: Layout, width: int) -> tuple[list[str] | None, str]:
    """The next record's cells and its text. Quotes are read by the standard, or else as other exports write them."""

    def attempt(**dialect: Any) -> tuple[list[str] | None, int]:
        try:
            cells = next(csv.reader(lines, delimiter=layout.delimiter, skipinitialspace=layout.padded, **dialect))
        except csv.Error:
            cells = None
        count = len(lines.held)
        lines.finish(0)
        return cells, count

    standard, count = attempt(strict=True)
    if standard is not None and len(standard) == width:
        return standard, lines.finish(len(list(islice(lines, count))))
    if standard is None and sum(map(len, islice(lines, count))) > MAX_RECORD_BYTES:
        is_open = sum(line.count('"') for line in lines.held) % 2
        if is_open and lines.skip_cell(layout.delimiter):
            return None, lines.finish(count)
    lines.finish(0)
    if width == 1 and (standard or count == 1):
        line = lines.finish(len(list(islice(lines, 1))))
        return [line.rstrip("\r\n")], line
    for dialect in ({"escapechar": "\\", "doublequote": False}, {"quoting": csv.QUOTE_NONE}):
        if standard is None or count > 1 or len(standard) > width:
            cells, taken = attempt(strict=True, **dialect)
            escaped = "\\" in "".join(islice(lines, taken))
            lines.finish(0)
            if (
                cells is not None
                and len(cells) == width
                and (escaped or ("quoting" in dialect and not _opens_a_cell(cells)))
            ):
                return cells, lines.finish(len(list(islice(lines, taken))))
    if standard is None and count > 1 and len(next(lines)) <= MAX_RECORD_BYTES:
        count = 1  # the lines after an unclosed quote are records of their own
    lines.finish(0)
    return standard, lines.finish(len(list(islice(lines, count))))


def _opens_a_cell(cells: list[str]) -> bool:
    """Whether the last cell looks like the start of a quoted one that goes on in the next line."""
    return cells[-1].startswith('"') and cells[-1].count('"') % 2 == 1

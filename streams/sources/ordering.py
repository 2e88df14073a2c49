"""Puts the records of files into time order. They wait on disk; memory holds some 50 bytes for each."""

import marshal
import tempfile
from array import array
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from matcher.arrays import Array
from matcher.article import Article
from matcher.errors import NewsloomError
from matcher.lang.detection import Neighbours
from streams.sources.dates import AmbiguousDateError, BadDateError, OrderEvidence, read_date
from streams.sources.fields import FIELDS, FieldMap, columns_for
from streams.sources.files import temporary_space
from streams.sources.formats.rows import Row
from streams.sources.formats.tables import no_columns
from streams.sources.placeholders import screened
from streams.sources.records import Notify, Reading, add_neighbour, build_article, named, text_of
from streams.sources.refusals import NoSpaceError, Refusal, UnreadableError

_MOST_COLUMNS = 200
_LIKE_A_BODY_CHARS = 200
_NO_TIME = -(2**62)
_IN_MEMORY_BYTES = 2**22
_NOTES_PER_FILE = 5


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


class Spool:
    """Call `add` for each file, and then iterate once."""

    def __init__(self, reading: Reading, notify: Notify) -> None:
        self._reading, self._notify = reading, notify
        self._disk = tempfile.SpooledTemporaryFile(_IN_MEMORY_BYTES)  # noqa: SIM115
        self._ends, self._times, self._names, self._files = array("q", [0]), array("q"), array("q"), array("q")
        self._sequence: list[Array] = []
        self._readings: list[tuple[str, Reading]] = []
        self._described: set[str] = set()

    def __len__(self) -> int:
        return len(self._times)

    def add(self, name: str, rows: Iterable[Row | Refusal]) -> Iterator[None]:
        """Yields after each row. If the file breaks off, what came before is kept; if it needs a flag, nothing is."""
        first, evidence, columns = len(self), OrderEvidence(), ColumnLog(name, self._reading.mapping)
        doubtful: list[tuple[int, str]] = []
        neighbours, broke = Neighbours(), None
        try:
            for row in rows:
                self._add(row, columns, evidence, doubtful, neighbours)
                yield
        except NoSpaceError:
            raise
        except NewsloomError as error:
            broke = error
        with self._writing():
            self._disk.flush()
        try:
            reading = replace(self._reading, date_order=self._reading.date_order or evidence.settle())
            description = columns.describe()
        except NewsloomError:
            for each in (self._times, self._names, self._files):
                del each[first:]
            del self._ends[first + 1 :]
            self._disk.seek(self._ends[-1])
            raise
        if description and description not in self._described:
            self._described.add(description)
            self._notify(f"{name}: {description}")
        for at, written in doubtful:
            self._times[at] = _time(written, reading)
        self._readings.append((name, replace(reading, prior=neighbours.prior())))
        self._sequence.append(first + self._oldest_first(first))
        if broke:
            raise broke

    def __iter__(self) -> Iterator[Article | Refusal]:
        notes = [0] * len(self._readings)
        with self._disk:
            for at in self._order().tolist():
                self._disk.seek(self._ends[at])
                origin, *stored = marshal.loads(self._disk.read(self._ends[at + 1] - self._ends[at]))
                if isinstance(stored[0], str):
                    yield Refusal(origin, *stored)
                    continue
                found: list[str] = []
                yield _article(Row(origin, *stored), self._readings[self._files[at]][1], found.append)
                for note in found:
                    notes[self._files[at]] += 1
                    if notes[self._files[at]] <= _NOTES_PER_FILE:
                        self._notify(f"{origin}: {note}")
        for (name, _), count in zip(self._readings, notes, strict=True):
            if count > _NOTES_PER_FILE:
                self._notify(f"{name}: {count - _NOTES_PER_FILE:,} more records with such faults")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with temporary_space():
            try:
                yield
            except OSError:
                self._disk.close()  # which fails alike, and would later do so with a traceback
                raise

    def _add(
        self,
        row: Row | Refusal,
        columns: ColumnLog,
        evidence: OrderEvidence,
        doubtful: list[tuple[int, str]],
        neighbours: Neighbours,
    ) -> None:
        time, identity = _NO_TIME, None
        stored: tuple[Any, ...] = ()
        if isinstance(row, Row):
            try:
                columns.see(row)
                record, used = named(row.record, self._reading.mapping if row.has_own_names else {})
                columns.see_used(row, record, used)
                add_neighbour(neighbours, record)
                written, identity = text_of(record, "published_at"), text_of(record, "id") or text_of(record, "url")
                if evidence.see(written, row.origin):
                    doubtful.append((len(self), written))
                elif written:
                    time = _time(written, self._reading)
                stored = row.origin, record, row.namespace
            except UnreadableError as error:
                row = row.refused(str(error))
        if isinstance(row, Refusal):
            stored = row.origin, row.reason, row.content
        with self._writing():
            self._ends.append(self._ends[-1] + self._disk.write(marshal.dumps(stored)))
        self._names.append(hash(identity) if identity else len(self))
        self._files.append(len(self._readings))
        self._times.append(time)

    def _oldest_first(self, first: int) -> Array:
        """One file's positions, reversed if it runs newest first. What has no date takes that of its neighbour."""
        times = np.array(self._times[first:], np.int64)
        steps = np.sign(np.diff(times[times != _NO_TIME]))
        positions = np.arange(len(times))[:: -1 if steps.sum() < -0.5 * np.abs(steps).sum() else 1]
        dated = np.where(times[positions] != _NO_TIME, np.arange(len(times)), 0)
        times[positions] = times[positions][np.maximum.accumulate(dated)]
        self._times[first:] = array("q", times.tobytes())
        return positions

    def _order(self) -> Array:
        """By time. The versions of one article stay in the order given, so that the last one counts."""
        given = np.concatenate([np.empty(0, np.int64), *self._sequence])
        names = np.array(self._names, np.int64)
        order = given[np.argsort(np.array(self._times, np.int64)[given], kind="stable")]
        order[np.argsort(names[order], kind="stable")] = given[np.argsort(names[given], kind="stable")]
        return order


def _time(written: str, reading: Reading) -> int:
    with suppress(BadDateError, AmbiguousDateError):
        return read_date(written, reading.timezone, reading.date_order)
    return _NO_TIME


def _article(row: Row, reading: Reading, notify: Notify) -> Article | Refusal:
    if row.namespace:
        reading = replace(reading, namespace="/".join(filter(None, (reading.namespace, row.namespace))))
    try:
        return build_article(screened(row.record), reading, notify)
    except UnreadableError as error:
        return row.refused(str(error))

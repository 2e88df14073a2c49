"""All that one call was given to read, as one stream."""

import json
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from matcher.article import Article
from streams.sources.files import expand, lines_of, opened
from streams.sources.records import Refusal, read_message


def _to_json(value: Any) -> Any:
    """For what Python programs put in their dicts: dates, and numpy's numbers."""
    if hasattr(value, "isoformat"):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") else str(value)


class Source:
    """Articles and refusals from files, folders, dicts and iterables of dicts. Missing files are reported at once."""

    def __init__(self, sources: Iterable[Any], namespace: str = "") -> None:
        self._namespace = namespace
        self._parts: list[str | Iterable[Any]] = []
        for source in sources:
            if isinstance(source, str | PathLike):
                self._parts += expand([str(source)])
            else:
                self._parts.append([source] if isinstance(source, Mapping) else source)
        files = [Path(part) for part in self._parts if isinstance(part, str) and Path(part).is_file()]
        self._size = sum(file.stat().st_size for file in files) if len(files) == len(self._parts) else 0
        self._read = self._records = 0

    @property
    def share_read(self) -> float | None:
        return self._read / self._size if self._size else None

    def __iter__(self) -> Iterator[Article | Refusal]:
        for part in self._parts:
            yield from self._of_file(part) if isinstance(part, str) else map(self._of_record, part)

    def _of_file(self, file: str) -> Iterator[Article | Refusal]:
        before = self._read
        with opened(file) as (raw, content):
            for origin, line in lines_of(content, file):
                self._read = before + raw.tell() if self._size else 0
                yield read_message(line, origin, self._namespace)

    def _of_record(self, record: Any) -> Article | Refusal:
        """By way of JSON, so that a dict and the same line in a file are one article."""
        self._records += 1
        origin = f"record {self._records}"
        try:
            content = json.dumps(dict(record) if isinstance(record, Mapping) else record, default=_to_json)
        except (TypeError, ValueError, RecursionError) as error:
            return Refusal(origin, f"cannot be written as JSON: {error}", b"")
        return read_message(content.encode(), origin, self._namespace)

"""Finds files, opens them decompressed, and remembers which of them a watch has read."""

import bz2
import gzip
import lzma
import os
import select
import sys
import tempfile
import time
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import IO, Any

from matcher.errors import NewsloomError
from streams.sources.refusals import BrokenFileError, NoSpaceError

STANDARD_INPUT = "-"
CHUNK = 2**18
DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error)
SUFFIXES = frozenset(
    "jsonl ndjson json csv tsv tab xlsx xlsm parquet txt md html htm xhtml xml rss atom rdf opml".split()
)
_OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh": bz2.open}
_PATIENCE_SECONDS = 0.5
_SETTLED_SECONDS = 1  # a file that changed more recently may be half written


def suffix_of(name: str) -> str:
    """Of the content: csv, for news.CSV.gz."""
    parts = Path(name).name.lower().split(".")[1:]
    return next((part for part in reversed(parts) if part not in ("gz", "xz", "bz2")), "")


def display_name(file: str) -> str:
    return "standard input" if file == STANDARD_INPUT else file


def files_in(folder: Path) -> tuple[list[str], list[str]]:
    """Those of a known kind, and the others. Hidden files, Office's lock files and a saved page's parts are neither."""
    known: list[str] = []
    others: list[str] = []
    for file in sorted(folder.rglob("*")):
        *parents, name = file.relative_to(folder).parts
        hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in (*parents, name))
        saved_with = (file.parent.with_name(file.parent.name.removesuffix("_files") + end) for end in (".html", ".htm"))
        if (
            file.is_file()
            and not hidden
            and not (parents and parents[-1].endswith("_files") and any(map(Path.exists, saved_with)))
        ):
            (known if suffix_of(name) in SUFFIXES else others).append(str(file))
    return known, others


def require(source: str) -> None:
    if source != STANDARD_INPUT and not os.path.exists(source):  # noqa: PTH110, since Path("") is this folder
        raise NewsloomError(f"{source}: no such file or folder")


class _Pipe(RawIOBase):
    """Fills each read as a file would, unless the writer falls silent."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        filled = 0
        while filled < len(buffer) and (not filled or self._has_more()):
            if not (data := os.read(self._descriptor, len(buffer) - filled)):
                break
            buffer[filled : filled + len(data)] = data
            filled += len(data)
            self._ends_a_line = data.rstrip(b"\0").endswith(b"\n")
        return filled

    def _has_more(self) -> bool:
        patience = 0.01 if self._ends_a_line else _PATIENCE_SECONDS
        return os.name == "nt" or bool(select.select([self._descriptor], [], [], patience)[0])


@contextmanager
def opened(source: str) -> Iterator[BufferedReader]:
    with ExitStack() as stack:
        try:
            raw: Any = (
                _Pipe(sys.stdin.fileno())
                if source == STANDARD_INPUT
                else stack.enter_context(Path(source).open("rb", 0))
            )
            content = BufferedReader(raw, CHUNK)
            content.peek(1)
        except OSError as error:
            raise BrokenFileError(f"{display_name(source)}: {error.strerror}") from None
        yield stack.enter_context(decompressed(content))


def decompressed(content: BufferedReader) -> BufferedReader:
    """Compression is told by the first bytes, not by the name."""
    start = content.peek(6)
    return next((opener(content) for magic, opener in _OPENERS.items() if start.startswith(magic)), content)


@contextmanager
def seekable(content: IO[bytes]) -> Iterator[IO[bytes]]:
    """For formats whose index is at the end. A pipe or a compressed file is copied to disk first."""
    if isinstance(content, BufferedReader) and content.seekable():
        yield content
        return
    with ExitStack() as stack:
        with temporary_space():
            copy = stack.enter_context(tempfile.TemporaryFile())
            # Closing would try again to write what did not fit.
            stack.callback(copy.raw.close)
        while chunk := content.read(CHUNK):
            with temporary_space():
                copy.write(chunk)
                copy.flush()
        copy.seek(0)
        yield copy


@contextmanager
def temporary_space() -> Iterator[None]:
    """Around writes to the temporary folder."""
    try:
        yield
    except OSError as error:
        raise NoSpaceError(
            f"cannot write to the temporary folder {tempfile.tempdir or ''}: {error.strerror}. "
            "Make room there, or set TMPDIR to another folder"
        ) from None


class SeenFiles:
    def __init__(self) -> None:
        self._stamps: dict[str, tuple[int, int]] = {}

    def unread(self, files: Iterable[str], *, again: bool) -> Iterator[str]:
        """At first all of them, so that reading reports what is wrong with any; `again`, those that changed."""
        for file in files:
            try:
                status = Path(file).stat()
            except OSError:
                if not again:
                    yield file
                continue
            stamp, age = (status.st_mtime_ns, status.st_size), time.time() - status.st_mtime
            if not again or not (self._stamps.get(file) == stamp or 0 <= age < _SETTLED_SECONDS):
                self._stamps[file] = stamp
                yield file

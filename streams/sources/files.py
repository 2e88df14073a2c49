"""Reads JSON Lines files, plain or compressed."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

from matcher.errors import NewsloomError
from streams.sources.records import MAX_RECORD_BYTES

STANDARD_INPUT = "-"
_OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh": bz2.open}
_DAMAGE = (OSError, EOFError, lzma.LZMAError, zlib.error)


def expand(sources: Sequence[str | Path]) -> list[str]:
    """Every file that the sources name, checked before any is read."""
    files = []
    for source in map(str, sources):
        path = Path(source)
        if source != STANDARD_INPUT and not path.exists():
            raise NewsloomError(f"{source}: no such file or folder")
        if source != STANDARD_INPUT and path.is_dir():
            found = [str(file) for file in sorted(path.rglob("*.jsonl*")) if file.is_file()]
            if not found:
                raise NewsloomError(f"{source}: the folder holds no .jsonl file")
            files += found
        else:
            files.append(source)
    return files


@contextmanager
def opened(source: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file as stored, and its content. Compression is told by the first bytes, not by the name."""
    with ExitStack() as stack:
        try:
            raw = sys.stdin.buffer if source == STANDARD_INPUT else stack.enter_context(Path(source).open("rb"))
        except OSError as error:
            raise NewsloomError(f"{source}: {error.strerror}") from None
        start = cast(io.BufferedReader, raw).peek(6)
        opener = next((opener for magic, opener in _OPENERS.items() if start.startswith(magic)), None)
        yield raw, stack.enter_context(opener(raw)) if opener else raw


def lines_of(content: IO[bytes], source: str) -> Iterator[tuple[str, bytes]]:
    """Origin and content of each line that is not blank. A line over the limit is cut just past it."""
    name, number = "standard input" if source == STANDARD_INPUT else source, 0
    try:
        while line := content.readline(MAX_RECORD_BYTES + 1):
            number += 1
            rest = line
            while len(rest) > MAX_RECORD_BYTES and not rest.endswith(b"\n"):
                rest = content.readline(MAX_RECORD_BYTES + 1)
            if line.strip():
                yield f"{name}:{number}", line
    except _DAMAGE as error:
        raise NewsloomError(f"{name}: damaged or cut short after line {number}: {error}") from None

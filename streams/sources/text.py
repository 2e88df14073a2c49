"""The text of a file, in pieces, in lines or whole, within the limits."""

import io
import re
from collections.abc import Iterator
from typing import IO

from streams.sources.decoding import decoder_for, encoding_of, is_wide, marked_encoding
from streams.sources.files import CHUNK, DAMAGE
from streams.sources.refusals import MAX_RECORD_BYTES, MAX_SKIPPED_CHARS, MIB, BrokenFileError

_LINE_END_CHARS = 80
_UNDECODED = re.compile("[\udc80-\udcff]")


class Text:
    """Bytes that do not decode stay as lone surrogates, so that only their own record is refused."""

    def __init__(
        self,
        content: IO[bytes],
        name: str,
        encoding: str | None = None,
        label: str | None = None,
        base: str | None = None,
    ) -> None:
        """`encoding` is the user's word, and `label` that of the server at `base`."""
        self.name, self.encoding, self.base, self.line = name, encoding, base, 0
        self._content, self._label = content, label
        self._damage: Exception | None = None
        self._pieces = self._bounded(self._decoded())
        self.head = ""
        for piece in self._pieces:
            self.head += piece
            if piece.strip():
                break
        self.head = self.head.lstrip("\ufeff")

    def pieces(self) -> Iterator[str]:
        yield self.head
        yield from self._pieces

    def _bounded(self, pieces: Iterator[str]) -> Iterator[str]:
        """A long run of white space waits here, where counting it is quick."""
        blank: list[str] = []
        size = 0
        for piece in pieces:
            if not piece.isspace():
                yield from filter(None, (*blank, piece))
                blank, size = [], 0
            elif not size:
                size, blank = len(piece), [piece[_LINE_END_CHARS:]]
                yield piece[:_LINE_END_CHARS]  # it may end a line that a pipe's reader waits for
            elif (size := size + len(piece)) > MAX_SKIPPED_CHARS:
                raise BrokenFileError(f"{self.name}: white space goes on for over {MAX_SKIPPED_CHARS // MIB} MiB")
            else:
                blank.append(piece)

    def whole(self, limit: int) -> str:
        pieces, size = [], 0
        for piece in self.pieces():
            pieces.append(piece)
            if (size := size + len(piece)) > limit:
                raise BrokenFileError(f"{self.name}: longer than the limit of {limit // MIB} MiB")
        return "".join(pieces)

    def lines(self) -> Iterator[str]:
        """With their ends: LF, CRLF or CR. One over the limit loses its middle. `line` counts them."""
        parts: list[str] = []
        size, after_return = 0, False
        for piece in self.pieces():
            piece, after_return = piece.removeprefix("\n") if after_return else piece, piece.endswith("\r")
            for part in io.StringIO(piece, newline=""):
                if size > 2 * MAX_RECORD_BYTES:
                    del parts[-2:-1]
                parts.append(part)
                size += len(part)
                self.check_skipped(size)
                if part.endswith(("\n", "\r")):
                    self.line += 1
                    yield "".join(parts)
                    parts, size = [], 0
        if parts:
            self.line += 1
            yield "".join(parts)

    def check_skipped(self, chars: int) -> None:
        if chars > MAX_SKIPPED_CHARS:
            raise BrokenFileError(
                f"{self.name}:{self.line + 1}: a record goes on for over {MAX_SKIPPED_CHARS // MIB} MiB"
            )

    def fault_in(self, text: str) -> str | None:
        if text.isascii() or not _UNDECODED.search(text):
            return None
        return f"not valid {self.encoding}; if the file has another encoding, name it with --encoding"

    def _read(self) -> bytes:
        """What came before any damage is given first."""
        data = bytearray()
        try:
            while not self._damage and len(data) < CHUNK and (more := self._content.read1(CHUNK)):  # type: ignore[attr-defined]
                data += more
                if isinstance(self._content, io.BufferedReader):
                    break  # a pipe may have no more for now
        except DAMAGE as error:
            self._damage = error
        if self._damage and not data:
            raise BrokenFileError(f"{self.name}: damaged or cut short after line {self.line}: {self._damage}")
        return bytes(data)

    def _decoded(self) -> Iterator[str]:
        data = self._read()
        self.encoding = marked_encoding(data) or self.encoding
        # All encodings without NULs agree on ASCII, so the choice waits for the first byte that is not.
        if self.encoding is None and not is_wide(data):
            while data and data.isascii():
                yield data.decode()
                data = self._read()
        if self.encoding is None and data:
            data += self._read() if len(data) >= CHUNK else b""
            self.encoding = encoding_of(data, self._label)
        decoder = decoder_for(self.encoding or "ascii")
        try:
            while data:
                yield decoder.decode(data)
                data = self._read()
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise BrokenFileError(f"{self.name}: not valid {self.encoding}: {error}") from None

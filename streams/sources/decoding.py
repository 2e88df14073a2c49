"""From bytes to text, a piece at a time."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from streams.sources.files import CHUNK, DAMAGE
from streams.sources.limits import MAX_RECORD_BYTES, MAX_SKIPPED_CHARS, MIB
from streams.sources.refusals import BrokenFileError

_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY = ["gb18030", "cp950", "cp1252"]  # with more to choose from, short files get guessed wrong
# What is labelled with the name on the left is in practice the larger set on the right.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "iso8859-1": "cp1252"}
_UNDECODED = re.compile("[\udc80-\udcff]")
_DECLARED = re.compile(rb"""<(?:\?xml|meta)[^<>]{0,200}(?:encoding|charset)=["']?([\w-]+)""", re.I)
_LINE_WITH_HIGH_BYTE = re.compile(rb"(?<![^\r\n])[^\r\n\x80-\xff]*+[\x80-\xff][^\r\n]*+")


def codec_name(label: str) -> str | None:
    try:
        b"".decode(label) or "a".encode(label)
    except (LookupError, ValueError):
        return None
    return _SUPERSETS.get(name := codecs.lookup(label).name, name)


def _guess(sample: bytes, candidates: list[str]) -> str | None:
    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=candidates, threshold=0.5, preemptive_behaviour=False).best()
    return None if best is None else best.encoding


def _detect(data: bytes, label: str | None) -> str:
    """UTF-8 with a few bad bytes is still UTF-8. A label counts only for what is not, since labels are often wrong."""
    as_utf8 = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode(data)
    bad = len(as_utf8) - len(as_utf8.encode(errors="ignore").decode())
    if 2 * bad <= len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) - bad and not (as_utf8.isascii() and not bad):
        return "utf-8"
    declared = _DECLARED.search(data[:4096])
    for name in map(codec_name, filter(None, [label, declared and declared[1].decode()])):
        if name and not name.startswith(("utf", "ascii", "cp1252")):
            return name
    lines = _LINE_WITH_HIGH_BYTE.findall(data)
    # The last line may end in the middle of a character.
    whole = lines if len(data) < CHUNK else lines[:-1] or [lines[0].rstrip(bytes(range(0x30, 0x100))) or lines[0]]
    return _guess(b"\n".join(whole), _LEGACY) or "utf-8"


class Text:
    """Bytes that do not decode stay as lone surrogates, so that only their own record is refused."""

    def __init__(self, content: IO[bytes], name: str, encoding: str | None = None, label: str | None = None) -> None:
        """`encoding` is the user's word, and `label` a server's."""
        self.name, self.encoding, self.line = name, encoding, 0
        self._content, self._label = content, label
        self._damage: Exception | None = None
        self._pieces = self._decoded()
        self.head = ""
        while not self.head.strip() and len(self.head) < MIB and (piece := next(self._pieces, None)) is not None:
            self.head += piece
        self.head = self.head.lstrip("\ufeff")

    def pieces(self) -> Iterator[str]:
        yield self.head
        yield from self._pieces

    def whole(self, limit: int) -> str:
        pieces, size = [], 0
        for piece in self.pieces():
            pieces.append(piece)
            if (size := size + len(piece)) > limit:
                raise BrokenFileError(f"{self.name}: longer than the limit of {limit // MIB} MiB")
        return "".join(pieces)

    def lines(self) -> Iterator[str]:
        """With their ends: LF, CRLF or CR. One over the limit is cut just past it. `line` counts them."""
        parts: list[str] = []
        size, after_return = 0, False
        for piece in self.pieces():
            piece, after_return = piece.removeprefix("\n") if after_return else piece, piece.endswith("\r")
            for part in io.StringIO(piece, newline=""):
                if size <= MAX_RECORD_BYTES:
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
        self.encoding = next((name for mark, name in _MARKS if data.startswith(mark)), self.encoding)
        if self.encoding is None and data[:4096].count(0) > max(3, len(data[:4096]) // 100):
            self.encoding = _guess(data[: len(data) & ~1], ["utf_8", "utf_16_le", "utf_16_be"])
        # All the others agree on ASCII, so the choice waits for the first byte that is not.
        while self.encoding is None and data and data.isascii():
            yield data.decode()
            data = self._read()
        if self.encoding is None and data:
            if len(data) >= CHUNK:
                data += self._read()
            self.encoding = _detect(data, self._label)
        wide = (self.encoding or "").replace("_", "-").startswith(("utf-16", "utf-32"))
        decoder = codecs.getincrementaldecoder(self.encoding or "ascii")("replace" if wide else "surrogateescape")
        try:
            while data:
                yield decoder.decode(data)
                data = self._read()
            yield decoder.decode(b"", final=True)
        except UnicodeError as error:
            raise BrokenFileError(f"{self.name}: not valid {self.encoding}: {error}") from None

"""What the languages' tokenisers share. Each gives one row per piece of the text: term hash, marks and length."""

import struct
import zlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.lang import declared
from matcher.text import marks as m

Tokeniser = Callable[[str], Array]

_ROW = struct.Struct("III")
_CACHED_PIECES = 400_000
NUMBER_OF = {word: str(value) for each in declared() for value, word in enumerate(each.wording.numbers, 2)}


class Tokenised(NamedTuple):
    spanned: str  # the normalised title, a line end and the normalised text
    text: str  # the same without its gaps, which `rows` cut into pieces
    title_length: int
    rows: Array


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode())


class Rows(dict[Any, bytes]):
    """Describes each distinct piece once; news repeats its words, so nearly every piece is a lookup."""

    def __init__(self, describe: Callable[[Any], tuple[str, int, int]]) -> None:
        self._describe = describe

    def __missing__(self, piece: Any) -> bytes:
        if len(self) >= _CACHED_PIECES:
            self.clear()
        term, marks, length = self._describe(piece)
        row = self[piece] = _ROW.pack(term_hash(term), marks, length)
        return row

    def of(self, pieces: Iterable[Any]) -> Array:
        return np.frombuffer(bytearray().join(map(self.__getitem__, pieces)), np.uint32).reshape(-1, 3)


def punctuation_marks(piece: str) -> int:
    if piece in ("\n", "。", "!", "?"):
        return m.SENTENCE_END | (m.BLANK if piece == "\n" else 0)
    if piece == ".":
        return m.FULL_STOP
    if piece.isspace() or not piece:
        return m.BLANK
    return m.CLOSING if piece in "\"'”)」』" else 0

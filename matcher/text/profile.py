"""The profile: all that matching needs of one article, as compact arrays."""

import struct
from typing import Any, NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.errors import NewsloomError

FORMAT = 1
MAX_TITLE_CHARS = 500
MAX_TEXT_CHARS = 30_000  # offsets and token counts then fit 16 bits
MAX_SPELLING = 14


class Profile(NamedTuple):
    """Spans are (start, end) offsets into `spanned_text(title, text)`. Sentence 0 is the title, even if empty."""

    terms: Array  # sorted hashes; the arrays below refer to a term by its position here
    tokens: Array  # the terms in reading order
    sentence_ends: Array  # into tokens
    sentence_spans: Array
    keywords: Array  # terms, best first
    keyword_ranks: Array  # TextRank scores
    keyword_spans: Array
    phrase_spans: Array  # the top keywords, merged where they stand side by side
    spellings: Array  # a row per name that could have variants: term, length, characters
    headline_grams: Array  # sorted hashes of character n-grams, which survive a bad segmentation
    lead_grams: Array
    marks: Array  # per term

    def to_bytes(self) -> bytes:
        return _HEADER.pack(FORMAT, *map(len, self)) + b"".join(array.tobytes() for array in self)

    def __reduce__(self) -> tuple[Any, ...]:
        """Far quicker to pickle than a dozen arrays."""
        return self.from_bytes, (self.to_bytes(),)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Profile":
        version, *lengths = _HEADER.unpack_from(data)
        if version != FORMAT:
            raise NewsloomError(f"a profile has format {version}, and this release reads {FORMAT}: upgrade newsloom")
        buffer = bytearray(data)  # writable, because numba compiles a second time for read-only arrays
        arrays, offset = [], _HEADER.size
        for (dtype, row), length in zip(_LAYOUT, lengths, strict=True):
            arrays.append(np.ndarray((length, *row), dtype, buffer, offset))
            offset += arrays[-1].nbytes
        if offset != len(buffer):
            raise ValueError("the profile's length does not match its header")
        return cls(*arrays)


_LAYOUT: tuple[tuple[str, tuple[int, ...]], ...] = (
    ("<u4", ()),
    ("<u2", ()),
    ("<u2", ()),
    ("<u2", (2,)),
    ("<u2", ()),
    ("<f2", ()),
    ("<u2", (2,)),
    ("<u2", (2,)),
    ("<u2", (MAX_SPELLING + 2,)),
    ("<u2", ()),
    ("<u2", ()),
    ("u1", ()),
)
_HEADER = struct.Struct(f"<I{len(_LAYOUT)}H")


def spanned_text(title: str, text: str) -> str:
    """The string that a profile's spans point into."""
    return f"{title[:MAX_TITLE_CHARS]}\n{text[:MAX_TEXT_CHARS]}"

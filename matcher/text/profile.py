"""The profile: all that matching needs of one article, as compact arrays."""

import struct
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.errors import refuse_newer
from matcher.lang import stemmer

VERSION = 4  # of the profiler: raise it whenever the same article would get another profile
MAX_TITLE_CHARS = 500
MAX_TEXT_CHARS = 30_000  # offsets and token counts then fit 16 bits
MAX_SPELLING = 14
NO_DIGEST = bytes([VERSION]), b"\0"  # the first and last stored bytes, if it is current and no digest
GRAM_TOKENS = 60  # character n-grams are taken from this many first tokens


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
    negations: Array  # how many the title and the first sentences each have, since stop words leave no token
    outlet: Array  # a hash of who published it, or nothing
    digest: Array  # one flag; see `is_digest`

    def to_bytes(self) -> bytes:
        header, fields = _layout(VERSION)
        arrays = [getattr(self, name) for name in fields]
        return header.pack(profiler_id(), *map(len, arrays)) + b"".join(array.tobytes() for array in arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        """Far quicker to pickle than a dozen arrays."""
        return self.from_bytes, (self.to_bytes(),)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Profile":
        """A field that was added since is empty. See `is_outdated` before comparing the result with anything."""
        refuse_newer("a profile", version := data[0], VERSION)
        header, fields = _layout(version)
        buffer = bytearray(data)  # writable, because numba compiles a second time for read-only arrays
        arrays, offset = {}, header.size
        for (name, (dtype, row, _)), length in zip(fields.items(), header.unpack_from(data)[1:], strict=True):
            array = arrays[name] = np.ndarray((length, *row), dtype, buffer, offset)
            offset += array.nbytes
        if offset != len(buffer):
            raise ValueError("the profile's length does not match its header")
        added = {name: np.empty((0, *row), dtype) for name, (dtype, row, since) in _FIELDS.items() if since > version}
        return cls(**arrays, **added)


class _Field(NamedTuple):
    dtype: str
    row: tuple[int, ...] = ()
    since: int = 1  # the version that added it


# In stored order. A new field may go anywhere but last; with the widest types first, all stay aligned.
_FIELDS = {
    "terms": _Field("<u4"),
    "outlet": _Field("<u4", since=4),
    "tokens": _Field("<u2"),
    "sentence_ends": _Field("<u2"),
    "sentence_spans": _Field("<u2", (2,)),
    "keywords": _Field("<u2"),
    "keyword_ranks": _Field("<f2"),
    "keyword_spans": _Field("<u2", (2,)),
    "phrase_spans": _Field("<u2", (2,)),
    "spellings": _Field("<u2", (MAX_SPELLING + 2,)),
    "headline_grams": _Field("<u2"),
    "lead_grams": _Field("<u2"),
    "marks": _Field("u1"),
    "negations": _Field("u1", since=3),
    "digest": _Field("u1", since=2),
}


@cache
def _layout(version: int) -> tuple[struct.Struct, dict[str, _Field]]:
    fields = {name: field for name, field in _FIELDS.items() if field.since <= version}
    return struct.Struct(f"<I{len(fields)}H{len(fields) % 2 * 2}x"), fields


def profiler_id() -> int:
    """The version in the low byte, and the stemmer in the next."""
    return VERSION | (stemmer.release() - stemmer.PINNED) % 256 << 8


def is_outdated(data: bytes) -> bool:
    """An older profiler's terms, or another stemmer's, must not be compared with ours: profile the article again."""
    return data[0] <= VERSION and int.from_bytes(data[:4], "little") != profiler_id()


def is_digest(profile: Profile) -> bool:
    """It covers several unrelated stories, so it must join and bridge none."""
    return profile.digest.tobytes() == b"\1"


def spanned_text(title: str, text: str) -> str:
    """The string that a profile's spans point into."""
    return f"{title[:MAX_TITLE_CHARS]}\n{text[:MAX_TEXT_CHARS]}"

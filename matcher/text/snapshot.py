"""IDF snapshots: what a database's own articles add to the background counts."""

import struct
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.errors import refuse_newer

FORMAT = 1
SAMPLE = 20_000  # the latest stories, one article of each, so that a big story does not devalue its own terms
_HEADER = struct.Struct("<IIII")
_FIRST_DUE = 1024
_LONGEST_INTERVAL = 2**18
_BOILERPLATE_STORIES = 6


class Snapshot(NamedTuple):
    documents: int
    terms: Array  # sorted hashes
    frequencies: Array
    boilerplate: Array  # sorted hashes of sentences that unrelated stories share

    @classmethod
    def of(cls, terms: Sequence[Array] = (), sentences: Sequence[Array] = ()) -> "Snapshot":
        """From each sampled article's distinct terms and distinct sentence hashes."""
        nothing = np.empty(0, np.uint32)
        hashes, frequencies = np.unique(np.concatenate([nothing, *terms]), return_counts=True)
        lines, repeats = np.unique(np.concatenate([nothing, *sentences]), return_counts=True)
        kept = frequencies > 1
        boilerplate = lines[(repeats >= _BOILERPLATE_STORIES) & (lines != 0)]
        return cls(len(terms), hashes[kept], frequencies[kept].astype(np.uint32), boilerplate)

    def to_bytes(self) -> bytes:
        header = _HEADER.pack(FORMAT, self.documents, len(self.terms), len(self.boilerplate))
        return header + np.concatenate([self.terms, self.frequencies, self.boilerplate]).astype("<u4").tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Snapshot":
        version, documents, terms, _ = _HEADER.unpack_from(data)
        refuse_newer("an IDF snapshot", version, FORMAT)
        values = np.frombuffer(data, "<u4", offset=_HEADER.size).copy()
        return cls(documents, *np.split(values, [terms, 2 * terms]))


def snapshot_is_due(taken_at: int, arrivals: int) -> bool:
    """Each snapshot re-weighs the window, so they come at growing intervals."""
    return arrivals >= max(_FIRST_DUE, min(4 * taken_at, taken_at + _LONGEST_INTERVAL))

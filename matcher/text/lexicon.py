"""What is known of a language before the first article: document frequencies, names and word vectors."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.files import read_trained, write_trained

DIMENSIONS = 96


class Lexicon(NamedTuple):
    documents: int
    terms: Array  # sorted hashes
    frequencies: Array
    is_name: Array  # the term is a name in most of the texts that use it
    vector_terms: Array  # sorted hashes
    vectors: Array  # int8

    @classmethod
    def empty(cls) -> "Lexicon":
        hashes = np.empty(0, np.uint32)
        return cls(0, hashes, hashes, np.empty(0, np.bool_), hashes, np.empty((0, DIMENSIONS), np.int8))

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        arrays, facts = read_trained(path, "lexicon")
        return cls(facts["documents"], **arrays)

    def save(self, path: Path) -> None:
        arrays = self._asdict()
        write_trained(path, "lexicon", arrays, {"documents": arrays.pop("documents")})

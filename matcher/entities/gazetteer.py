"""What is known of names before the first article, by the ids of their spellings."""

from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.entities.mentions import spelling_id

# Flags, above a vote's two bits.
PROPER = 4  # a name
COMMON = 8  # an ordinary word; an English one is listed by its stem, after STEM
GIVEN_NAME = 16
SURNAME = 32  # a Chinese one, as a character or in pinyin
NOT_AN_ENTITY = 64  # a festival, a language, a book
DEMONYM = 128
STEM = "~"
FIRST_IDEOGRAPH, IDEOGRAPHS = 0x4E00, 0x5200
_FILTER_BITS = 22


class Entry(NamedTuple):
    flags: int = 0
    same_as: int = 0  # the id of its usual English spelling
    bearer: int = 0  # of a surname: the opening sounds of its best-known bearer's given name

    @property
    def kind(self) -> int:
        return self.flags & 3


_UNKNOWN = Entry()


class Gazetteer:
    def __init__(self, arrays: dict[str, Array], syllables: list[str]) -> None:
        """`ids` are sorted. `readings` has each ideograph's position in `syllables`; `terms` hashes Chinese names."""
        self._arrays, self.syllables = arrays, syllables
        # For one value at a time, numpy is far slower than these.
        self._ids, self._flags, self._same_as, self._bearers = (arrays[name].data for name in ("ids", *Entry._fields))

    def __getitem__(self, name: str) -> Entry:
        return self.by_id(spelling_id(name))

    def by_id(self, wanted: int) -> Entry:
        at = bisect_left(self._ids, wanted)
        if at == len(self._ids) or self._ids[at] != wanted:
            return _UNKNOWN
        return Entry(self._flags[at], self._same_as[at], self._bearers[at])

    def may_be_names(self, term_hashes: Array) -> Array:
        """Of Chinese words; now and then true of one that is not listed."""
        return self._filter[term_hashes >> (32 - _FILTER_BITS)]

    def pinyin(self, name: str) -> tuple[str, ...]:
        readings = self._arrays["readings"]
        places = (ord(char) - FIRST_IDEOGRAPH for char in name)
        return tuple(self.syllables[readings.item(at)] for at in places if 0 <= at < IDEOGRAPHS)

    @cached_property
    def _filter(self) -> Array:
        bits = np.zeros(2**_FILTER_BITS, np.bool_)
        bits[self._arrays["terms"] >> (32 - _FILTER_BITS)] = True
        return bits

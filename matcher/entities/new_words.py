"""Finds the words of a script without spaces, by their cohesion and by the variety of their neighbours."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.entities.gazetteer import FIRST_IDEOGRAPH, IDEOGRAPHS

_LONGEST, _LEAST_COUNT = 6, 3
_SAME_NEIGHBOUR = 0.8  # a string with one neighbour more often than this is a part of a longer word
_PAIR_BITS = 20


class Word(NamedTuple):
    text: str
    starts: Array  # of its occurrences
    cohesion: float  # at its weakest cut, the share of the rarer part's occurrences that are in this word


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def pair_hashes(codes: Array) -> Array:
    """For each character but the last, a position in a `pair_filter` for it and the next."""
    hashes: Array = (codes[:-1] * np.uint32(40_503) + codes[1:]) & np.uint32(2**_PAIR_BITS - 1)
    return hashes


def pair_filter() -> Array:
    return np.zeros(2**_PAIR_BITS, np.bool_)


def new_words(text: str, wanted: Array, least_cohesion: float) -> Iterator[Word]:
    """The recurring strings of ideographs that start somewhere at a position where `wanted` is true."""
    codes = code_points(f"\n{text}\n\n").astype(np.int32) - FIRST_IDEOGRAPH
    codes[(codes < 0) | (codes >= IDEOGRAPHS)] = IDEOGRAPHS
    wanted = np.pad(wanted, (1, 2))
    counts = {1: np.bincount(codes).astype(np.int32)[codes]}  # for each length, of the string at each position
    pairs, possible = pair_hashes(codes.view(np.uint32)), pair_filter()
    possible[pairs[wanted[:-1]]] = True
    starts = np.flatnonzero(possible[pairs] & (codes[:-1] < IDEOGRAPHS) & (codes[1:] < IDEOGRAPHS))
    groups = codes[starts].astype(np.int64)
    for size in range(2, _LONGEST + 1):
        # Each group of equal strings is divided by its next character, and only the frequent parts go on.
        keys = np.sort((groups << 15 | codes[starts + size - 1]) << 24 | starts)
        starts, keys = keys & (2**24 - 1), keys >> 24
        firsts = np.flatnonzero(np.diff(keys, prepend=-1))
        if not len(firsts):
            break
        sizes = np.diff(firsts, append=len(keys))
        goes_on = (keys[firsts] & (2**15 - 1)) < IDEOGRAPHS
        kept = goes_on & (sizes >= _LEAST_COUNT) & np.logical_or.reduceat(wanted[starts], firsts)
        starts, sizes = starts[np.repeat(kept, sizes)], sizes[kept]
        groups, firsts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
        counts[size] = np.zeros(len(codes), np.int32)
        counts[size][starts] = sizes[groups]
        at = starts[firsts]
        rarer = [np.minimum(counts[cut][at], counts[size - cut][at + cut]) for cut in range(1, size)]
        cohesion = sizes / np.maximum(np.max(rarer, axis=0), sizes)
        varied = _commonest(groups, codes[starts - 1], len(sizes)) <= _SAME_NEIGHBOUR * sizes
        varied &= _commonest(groups, codes[starts + size], len(sizes)) <= _SAME_NEIGHBOUR * sizes
        for group in np.flatnonzero(varied & (cohesion >= least_cohesion)).tolist():
            own = starts[firsts[group] : firsts[group] + sizes[group]] - 1
            yield Word(text[own[0] : own[0] + size], own, cohesion[group])


def _commonest(groups: Array, neighbours: Array, count: int) -> Array:
    """For each group, how often its commonest neighbour occurs. Only an ideograph counts."""
    keys, times = np.unique((groups << 15 | neighbours)[neighbours < IDEOGRAPHS], return_counts=True)
    most = np.zeros(count, np.int64)
    np.maximum.at(most, keys >> 15, times)
    return most

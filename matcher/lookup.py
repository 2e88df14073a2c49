"""Finds hashes in sorted arrays."""

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled

_SHIFT = 16


@compiled
def rows_of(hashes: Array, known: Array) -> Array:
    """`len(known)` stands for one that is not there."""
    rows = np.searchsorted(known, hashes)
    for i in range(len(hashes)):
        if rows[i] < len(known) and known[rows[i]] != hashes[i]:
            rows[i] = len(known)
    return rows


def directory_of(known: Array) -> Array:
    """Hashes are spread evenly, so their first bits lead to within a few rows, with far fewer reads than bisection."""
    firsts = np.arange(2 ** (32 - _SHIFT), dtype=np.uint32) << _SHIFT
    return np.append(np.searchsorted(known, firsts), len(known)).astype(np.int32)


@compiled
def row_after(value: int, known: Array, directory: Array) -> int:
    """The first row that holds a larger hash."""
    low, high = directory[value >> _SHIFT], directory[(value >> _SHIFT) + 1]
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if known[middle] > value else (middle + 1, high)
    return int(low)


@compiled
def rows_by_directory(hashes: Array, known: Array, directory: Array) -> Array:
    """As `rows_of`."""
    rows = np.full(len(hashes), len(known))
    for i in range(len(hashes)):
        for row in range(directory[hashes[i] >> _SHIFT], directory[(hashes[i] >> _SHIFT) + 1]):
            if known[row] == hashes[i]:
                rows[i] = row
    return rows

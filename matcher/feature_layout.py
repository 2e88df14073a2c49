"""Features are reached by name: kernels fill named columns, and stored weights are laid out by the names beside them.

Model files store the names, so a name must never be given to another quantity.
"""

from collections import namedtuple
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from matcher.arrays import Array


@cache
def _columns_type(names: tuple[str, ...]) -> Any:
    """One type for each list of names, because a kernel can index only a tuple whose items have one type."""
    return namedtuple("Columns", names)


def columns(*names: str) -> Any:
    """A named tuple of each name's column. numba compiles a global one to constants."""
    return _columns_type(names)(*range(len(names)))


def part(whole: Any, names: tuple[str, ...], prefix: str = "") -> Any:
    """A named tuple of the columns that these names, after the prefix, have in `whole`."""
    return _columns_type(names)(*(getattr(whole, prefix + name) for name in names))


def laid_out(
    array: Array, old: Sequence[str], new: Sequence[str], *, axis: int = 0, start: int = 0, fill: float = 0
) -> Array:
    """Moves weights from the order of `old` to that of `new`. A repeated name's are summed, and a new one gets `fill`.

    Along `axis` the features begin at `start`, and what lies before and after them stays.
    """
    before, own, after = np.split(np.moveaxis(array, axis, 0), [start, start + len(old)])
    rows, places = np.full((len(new), *own.shape[1:]), fill, own.dtype), [new.index(name) for name in old]
    rows[places] = 0
    np.add.at(rows, places, own)
    return np.ascontiguousarray(np.moveaxis(np.concatenate([before, rows, after]), 0, axis))

"""The one way that hot loops are compiled."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile on first use and keep the result on disk.

    numba notices a change in the function's own file only: after editing a kernel that a kernel in another
    file calls, run `make clean-kernels`.
    """
    jit = partial(numba.njit, function, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
    try:
        return cast(_Function, jit(cache=True))
    except RuntimeError:  # no folder can be written, so each process compiles for itself
        return cast(_Function, jit())

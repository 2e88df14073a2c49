"""The one way that hot loops are compiled."""

import shutil
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

_Function = TypeVar("_Function", bound=Callable[..., Any])

PRECOMPILED = Path(__file__).with_name("precompiled")  # by the install, with a folder for each package
caches: dict[str, Path] = {}  # where numba keeps each package's kernels


def compiled(function: _Function) -> _Function:
    """Take what the install compiled, if it suits this CPU and this numba; else compile on first use, and keep that.

    numba notices a change in the function's own file only: after editing a kernel that a kernel in another
    file calls, run `make clean-kernels`.
    """
    jit = partial(numba.njit, function, nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})
    try:
        kernel = jit(cache=True)
    except RuntimeError:  # no folder can be written, so each process compiles for itself
        return cast(_Function, jit())
    package = function.__module__.rpartition(".")[0]
    if package not in caches and not numba.config.DISABLE_JIT:
        caches[package] = Path(kernel.stats.cache_path)
        with suppress(OSError):
            _copy_newer(PRECOMPILED / package, caches[package])
    return cast(_Function, kernel)


def _copy_newer(folder: Path, cache: Path) -> None:
    """Another process may be reading, so each file appears whole, and code (.nbc) before its index (.nbi)."""
    for file in sorted(folder.iterdir(), key=lambda each: each.suffix):
        kept = cache / file.name
        if not kept.exists() or kept.stat().st_mtime < file.stat().st_mtime:
            shutil.copyfile(file, cache / f"{uuid.uuid4().hex}.tmp").replace(kept)

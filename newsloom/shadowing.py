"""Importing this names any file of the user's that Python would load in place of one of newsloom's packages."""

from importlib.util import find_spec
from pathlib import Path

for _name in ("matcher", "storage", "streams"):
    if _spec := find_spec(_name):
        _found = Path(next(iter(_spec.submodule_search_locations or ()), _spec.origin or _name))
        if _found.resolve() != Path(__file__).parent.with_name(_name).resolve():
            raise ImportError(
                f"{_found} hides newsloom's own package {_name!r}, since Python finds it first: rename or move it",
                name=_name,
            )

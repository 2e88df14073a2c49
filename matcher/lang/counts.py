"""The counts that a sentence states. A language reads them in its own `counts.py`, and one without it states none."""

from collections.abc import Callable, Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import NamedTuple

from matcher.lang import CODES


class Count(NamedTuple):
    quantity: str  # the same word in every language, such as "dead"
    of: str  # the group that is counted, such as "soldiers"; empty for people in general
    value: int
    written: str  # with its qualifier, such as "at least 20"
    place: str  # that the sentence gives for it, if any
    is_total: bool  # the sentence says that it is a running total


@cache
def count_reader(code: str) -> Callable[[str], Iterable[Count]] | None:
    name = f"matcher.lang.{code}.counts"
    return import_module(name).counts if code in CODES and find_spec(name) else None

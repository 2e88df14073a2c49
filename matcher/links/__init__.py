"""Tells which stories in different languages are the same affair.

A language takes part by declaring a module `glosses` in its folder. `glossed` is that language throughout this package,
and `target` is the one that its words are glossed in.
"""

from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Protocol

from matcher.lang import CODES

if TYPE_CHECKING:
    from matcher.entities.resolution import Resolver, Spelling


class Glosses(Protocol):
    """What a module `glosses` declares."""

    LANGUAGES: tuple[str, str]  # the glossed language and the target language

    def transliterated(self, resolver: "Resolver", own: "Spelling", other: "Spelling") -> int | None:
        """The id of the spelling that `own` sounds like, if that is `other` or its short form."""


@cache
def glosses() -> Glosses:
    """A model has one table of glosses, so exactly one language may declare them."""
    (name,) = filter(find_spec, (f"matcher.lang.{code}.glosses" for code in CODES))
    declared: Glosses = import_module(name)
    return declared

"""Tells which stories in different languages are the same affair.

With an encoder, every language takes part. Without one, a language does by declaring a module `glosses` in its folder.
`glossed` is that language throughout this package, and `target` is the one that its words are glossed in.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from matcher.lang import declared

if TYPE_CHECKING:
    from matcher.entities.resolution import Resolver, Spelling


class Glosses(Protocol):
    """What a module `glosses` declares."""

    def transliterated(self, resolver: "Resolver", own: "Spelling", other: "Spelling") -> int | None:
        """The id of the spelling that `own` sounds like, if that is `other` or its short form."""


# A model has one table of glosses, so exactly one language may declare them.
((GLOSSED, TARGET),) = [(each.code, each.glossed_in) for each in declared() if each.glossed_in]


def glosses() -> Glosses:
    module: Glosses = import_module(f"matcher.lang.{GLOSSED}.glosses")
    return module

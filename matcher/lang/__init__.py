"""The registry of languages. Other modules ask it what a language declares, and never which language they have."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib import import_module

from matcher.lang import newswriting
from matcher.lang.base import Language, Wording

__all__ = ["CODES", "DEFAULT", "UNKNOWN", "Language", "any_wording", "declared", "language"]

CODES = ("en", "zh")  # the languages with rules of their own, each in the folder of that name
DEFAULT = "en"  # of an article that shows no sign of any other
UNKNOWN = "und"


@lru_cache(1024)
def language(code: str) -> Language:
    """What a language declares. One that has no folder is served by `other.py`."""
    rules: type[Language] = import_module(f"{__name__}.{code if code in CODES else 'other'}").Rules
    return rules(code)


def declared() -> list[Language]:
    """The languages with rules of their own. The default is last, since its words turn up in the others' texts."""
    return [language(code) for code in sorted(CODES, key=lambda code: code == DEFAULT)]


def any_wording(part: Callable[[Wording], Iterable[str]], flags: int = 0) -> re.Pattern[str]:
    """One pattern that matches this part of any language's wording."""
    wordings = [*(each.wording for each in declared()), newswriting.WORDING]
    return re.compile("|".join(pattern for each in wordings for pattern in part(each)), flags)

"""The registry of languages. Other modules ask it what a language declares, and never which language they have."""

from functools import cache
from importlib import import_module

from matcher.lang.base import Language

__all__ = ["CODES", "DEFAULT", "UNKNOWN", "Language", "language"]

CODES = ("en", "zh")  # the languages with rules of their own, each in the folder of that name
DEFAULT = "en"  # of an article that shows no sign of any other
UNKNOWN = "und"


@cache
def language(code: str) -> Language:
    """What a language declares. One without a folder gets the general rules."""
    declared: Language = import_module(f"{__name__}.{code}").LANGUAGE if code in CODES else Language(code)
    return declared

"""Finds an article's names in what the profiler has read of it."""

from functools import cache
from pkgutil import resolve_name

from matcher.entities.gazetteer import Gazetteer
from matcher.entities.mentions import pack_mentions
from matcher.lang import language
from matcher.text.tokens import Tokenised


class NameFinder:
    """For one thread at a time."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._finder = cache(lambda name: resolve_name(name)(gazetteer))

    def __call__(self, code: str, tokenised: Tokenised) -> str:
        """The packed mentions of an article in the language that has this code."""
        name = language(code).name_finder
        return pack_mentions(self._finder(name)(tokenised) if name else [])

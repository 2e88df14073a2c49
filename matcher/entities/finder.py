"""Finds an article's names in what the profiler has read of it."""

from functools import cached_property

from matcher.entities.gazetteer import Gazetteer
from matcher.entities.mentions import pack_mentions
from matcher.lang.en.names import EnglishNames
from matcher.lang.zh.names import ChineseNames
from matcher.text.tokens import Tokenised

# Of title and text. A name that first comes further down is seldom what the article is about.
_CHINESE_CHARS, _ENGLISH_CHARS = 500, 1200


class NameFinder:
    """For one thread at a time."""

    def __init__(self, gazetteer: Gazetteer) -> None:
        self._gazetteer = gazetteer

    def __call__(self, language: str, tokenised: Tokenised) -> str:
        """Its mentions, packed."""
        _, text, title_length, rows = tokenised
        if language == "zh":
            return pack_mentions(self._chinese(text[:_CHINESE_CHARS], title_length, rows))
        if len(text) > _ENGLISH_CHARS:
            text = text[:_ENGLISH_CHARS].rpartition(" ")[0]
        return pack_mentions(self._english(text, title_length) if language == "en" else ())

    @cached_property
    def _chinese(self) -> ChineseNames:
        return ChineseNames(self._gazetteer)

    @cached_property
    def _english(self) -> EnglishNames:
        return EnglishNames(self._gazetteer)

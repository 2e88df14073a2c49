"""What each language's finder of names does, and the choice among them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache, lru_cache
from pkgutil import resolve_name

import Stemmer

from matcher.entities import gazetteer as g
from matcher.entities.mentions import NO_VOTE, Mention, pack_mentions
from matcher.lang import DEFAULT, language
from matcher.text.tokens import Tokenised

_REMEMBERED = 100_000


class Finder(ABC):
    """For one thread at a time."""

    def __init__(self, gazetteer: g.Gazetteer, code: str) -> None:
        self.gazetteer, self.code = gazetteer, code
        self.known = lru_cache(_REMEMBERED)(gazetteer.__getitem__)
        self._stem = Stemmer.Stemmer(language(DEFAULT).stemmer, 0).stemWord

    @abstractmethod
    def __call__(self, tokenised: Tokenised) -> list[Mention]:
        """The names that the opening of an article shows by itself."""

    def new_names(self, openings: Sequence[str], background: Sequence[str]) -> dict[str, int]:
        """Names that only many texts together reveal, with their kinds. A text's first line is its headline."""
        return {}

    def is_distinctive(self, name: str, kind: int) -> bool:
        """Whether a name that articles have shown can be looked for in all others."""
        return True

    def vote_at(self, text: str, start: int, end: int) -> int | None:
        """What its neighbours say of a known name that stands here. None if it is no mention."""
        return NO_VOTE

    def translation(self, name: str) -> str | None:
        """Its English name, where the gazetteer does not cover this language."""
        return None

    def is_english_word(self, word: str) -> bool:
        return bool(self.known(g.STEM + self._stem(word.lower())).flags & g.COMMON)


class NameFinder:
    """For one thread at a time."""

    def __init__(self, gazetteer: g.Gazetteer) -> None:
        def load(code: str) -> Finder:
            finder: Finder = resolve_name(language(code).name_finder)(gazetteer, code)
            return finder

        self.of = cache(load)

    def __call__(self, code: str, tokenised: Tokenised) -> str:
        """The packed mentions of an article in the language that has this code."""
        return pack_mentions(self.of(code)(tokenised))

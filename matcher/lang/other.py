"""Every language that has no folder of its own. What it gets follows from its code and its script."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from matcher.lang import DEFAULT, language
from matcher.lang.base import Analyser, Labels, Language

if TYPE_CHECKING:
    from matcher.lang.words import Vocabulary
    from matcher.text.lexicon import Lexicon


class Rules(Language):
    """Borrows the rules of English for credits and outlets' names, which look alike in most languages."""

    def analyser(self, dictionary: Path | None = None) -> Analyser:
        from matcher.lang.en.tokeniser import normalise

        return Analyser(partial(normalise, self), self._vocabulary.tokeniser())

    def labels(self) -> Labels:
        return language(DEFAULT).labels()

    def background(self) -> "Lexicon":
        return self._vocabulary.lexicon

    @cached_property
    def _vocabulary(self) -> "Vocabulary":
        from matcher.lang.words import Vocabulary

        return Vocabulary(self.code)

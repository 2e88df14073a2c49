"""Every language that has no folder of its own."""

from pathlib import Path
from typing import TYPE_CHECKING

from matcher.lang import DEFAULT, language
from matcher.lang.base import Labels, Language

if TYPE_CHECKING:
    from matcher.text.tokens import Analyser


class Rules(Language):
    """Borrows the rules of English for credits, outlets and word breaks, with its own stemmer and stop words if any."""

    def analyser(self, dictionary: Path | None = None) -> "Analyser":
        from matcher.lang.en.tokeniser import analyser

        return analyser(self)

    def labels(self) -> Labels:
        return language(DEFAULT).labels()

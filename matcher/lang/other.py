"""Every language that has no folder of its own."""

from pathlib import Path

from matcher.lang import DEFAULT, language
from matcher.lang.base import Analyser, Labels, Language


class Rules(Language):
    """Borrows the rules of English for credits, outlets and word breaks, with its own stemmer and stop words if any."""

    def analyser(self, dictionary: Path | None = None) -> Analyser:
        from matcher.lang.en.tokeniser import analyser

        return analyser(self)

    def labels(self) -> Labels:
        return language(DEFAULT).labels()

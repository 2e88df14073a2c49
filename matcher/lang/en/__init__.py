"""English."""

import re
from pathlib import Path

from matcher.lang.base import Analyser, Labels, Language, MonthAndDay
from matcher.lang.en.wording import WORDING

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_MONTH_AND_DAY = re.compile(rf"({'|'.join(_MONTHS)})[a-z]{{0,6}}(?: ?\.)?(?: (\d\d?)\b)?")
_DAY_BEFORE = re.compile(r"\b(\d\d?) \Z")


class Rules(Language):
    names = ("English", "英文")
    stemmer = "english"
    stop_words = frozenset(Path(__file__).with_name("stop_words.txt").read_text("utf-8").split())
    possessive = "'s"
    wording = WORDING
    name_finder = "matcher.lang.en.names:EnglishNames"
    parser = "en_core_web_sm"

    def analyser(self, dictionary: Path | None = None) -> Analyser:
        from matcher.lang.en.tokeniser import analyser

        return analyser(self)

    def labels(self) -> Labels:
        from matcher.lang.en.headlines import LABELS

        return LABELS

    def is_digest(self, headline: str, text: str) -> bool:
        from matcher.lang.en.headlines import is_digest

        return is_digest(headline, text)

    def days_mentioned(self, text: str) -> set[MonthAndDay]:
        found = set()
        for month in _MONTH_AND_DAY.finditer(text):
            before = _DAY_BEFORE.search(text, month.start() - 3, month.start())
            found |= {(_MONTHS.index(month[1]) + 1, int(day)) for day in (month[2], before and before[1]) if day}
        return found

"""The days that a text mentions."""

import re

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]{{0,6}}(?: ?\.)?"
_CHINESE = re.compile(r"(\d\d?)月(\d\d?)[日号]")
_ENGLISH = re.compile(rf"{_MONTH}(?: (\d\d?)\b)?")
_DAY_BEFORE = re.compile(r"\b(\d\d?) \Z")

MonthAndDay = tuple[int, int]


def days_mentioned(text: str) -> set[MonthAndDay]:
    if "月" in text:
        return {(int(month), int(day)) for month, day in _CHINESE.findall(text)}
    found = set()
    for month in _ENGLISH.finditer(text):
        before = _DAY_BEFORE.search(text, month.start() - 3, month.start())
        found |= {(_MONTHS.index(month[1]) + 1, int(day)) for day in (month[2], before and before[1]) if day}
    return found

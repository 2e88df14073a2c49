"""The days that a text mentions."""

import re

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]{{0,6}}(?: ?\.)?"
_CHINESE = re.compile(r"(\d\d?)月(\d\d?)[日号]")
_MONTH_FIRST = re.compile(rf"{_MONTH} (\d\d?)\b")
_DAY_FIRST = re.compile(rf"(\d(?<!\w\d)\d?) {_MONTH}")  # as with \b in front, but found much sooner

MonthAndDay = tuple[int, int]


def days_mentioned(text: str) -> set[MonthAndDay]:
    if "月" in text:
        return {(int(month), int(day)) for month, day in _CHINESE.findall(text)}
    found = [*_MONTH_FIRST.findall(text), *(each[::-1] for each in _DAY_FIRST.findall(text))]
    return {(_MONTHS.index(month) + 1, int(day)) for month, day in found}

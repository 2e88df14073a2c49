"""Keeps text in a CSV file from running as a spreadsheet's formula, and restores the text when the file is read."""

import re

# A spreadsheet that splits at semicolons or tabs ignores our quoting, so a cell can start after those or a line break.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
# Any apostrophes that the text has already are matched too, so that reading can always take one off.
_FORMULA = r"""(?='*+(?:[^\S\t\r\n]|")*+[=+\-@＝＋－＠])"""
_CONTROL = r"(?='*+[\t\r\n])"
_UNGUARDED = re.compile(f"{_CELL_START}{_FORMULA}|^{_CONTROL}")
_GUARD = re.compile(f"{_CELL_START}'{_FORMULA}|^'{_CONTROL}")


def guarded(text: str) -> str:
    return _UNGUARDED.sub("'", text)


def unguarded(text: str) -> str:
    return _GUARD.sub("", text) if "'" in text else text

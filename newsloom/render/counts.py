"""Numbers of things, in English."""

import re


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else re.sub('y$', 'ie', re.sub('ch$', 'che', noun)) + 's'}"

"""Which stemmer is installed. Its stems differ between releases, and they are stored."""

from functools import cache
from importlib.metadata import version

PINNED = 301  # the shipped lexicon's, and what stored data has unless it says otherwise


@cache
def release() -> int:
    """301 for PyStemmer 3.1. Not `Stemmer.version()`, which says 2.0.1 in 3.0."""
    major, minor = version("PyStemmer").split(".")[:2]
    return 100 * int(major) + int(minor)


def name(number: int) -> str:
    return f"PyStemmer {number // 100}.{number % 100}"

"""The terms that full-text search indexes and looks up. They are stored, so changing them needs a migration.

Ideographs are indexed in overlapping pairs, so that any two-character word is found, however a segmenter
would cut around it.
"""

import re
from typing import NamedTuple

import Stemmer

from matcher.text.normalise import GAP, plain

_IDEOGRAPHS = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]+")
_WORD = re.compile(r"[^\W_\u3040-\u9fff\uac00-\ud7af]{1,40}")
_MAX_QUERY_TERMS = 32


class Query(NamedTuple):
    """All must match. Each holds letters and digits only, so none can be query syntax."""

    terms: list[str]
    prefixes: list[str]  # lone ideographs
    pieces: list[str]  # what to look for in a text, to show where it matched


def _folded(text: str, language: str) -> str:
    return plain(text, language).replace(GAP, "").lower().replace("'s ", " ")


def _stems(words: set[str] | list[str]) -> list[str]:
    return list(Stemmer.Stemmer("english", 0).stemWords(words))  # a stemmer may not be shared between threads


def index_terms(title: str, text: str) -> str:
    """Separated by spaces. The last ideograph of a run stands alone too, so that each starts some term."""
    import numpy as np  # here, so that listing stories does not wait for it

    from matcher.text.profile import spanned_text

    # A NUL is stored as U+FFFD, which folds to a space, and the stored text must give these terms again.
    folded = _folded(spanned_text(title, text).replace("\0", " "), "zh")  # which joins Chinese that was split by spaces
    words = " ".join(set(_stems(set(_WORD.findall(folded)))))
    if folded.isascii():
        return words
    chars = np.frombuffer(f"{folded} ".encode("utf-32-le"), np.uint32)
    chars = np.where(((chars >= 0x3040) & (chars <= 0x9FFF)) | ((chars >= 0xAC00) & (chars <= 0xD7AF)), chars, 32)
    pairs = np.sort((chars[:-1] << 16 | chars[1:])[chars[:-1] != 32])
    pairs = pairs[np.diff(pairs, prepend=np.uint32(0)) != 0]
    spaced = np.column_stack([pairs >> 16, pairs & 0xFFFF, np.full_like(pairs, 32)])
    return spaced.astype("<u2").tobytes().decode("utf-16-le") + words


def parse_query(text: str) -> Query:
    folded = _folded(f"{text} ", "en")
    runs, words = _IDEOGRAPHS.findall(folded), _WORD.findall(folded)
    stems = _stems(words)
    terms = dict.fromkeys([*stems, *(run[at : at + 2] for run in runs for at in range(len(run) - 1))])
    starts = [stem if word.startswith(stem) else stem[:-1] for word, stem in zip(words, stems, strict=True)]
    lone = [run for run in runs if len(run) == 1]
    return Query(list(terms)[:_MAX_QUERY_TERMS], lone[:_MAX_QUERY_TERMS], [*runs, *filter(None, starts)])


def excerpt(text: str, query: Query, length: int) -> str:
    """The stretch of a tidy text around its first match."""
    found = re.search("|".join(map(re.escape, query.pieces)), text, re.I)
    length //= 2 if _IDEOGRAPHS.search(text[:200]) else 1
    start = max(0, (found.start() if found else 0) - length // 4)
    if start and " " in text[start : start + 15]:
        start = text.index(" ", start) + 1
    return ("…" if start else "") + text[start : start + length] + ("…" if start + length < len(text) else "")

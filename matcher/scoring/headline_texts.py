"""What the encoder reads of an article, and which parts of that are keywords."""

import re
from typing import NamedTuple

from matcher.article import Article
from matcher.text import marks as m
from matcher.text.display import tidy
from matcher.text.profiler import Profiler

_CHARS = 400
_ASCII_WORD = re.compile(r"[A-Za-z0-9]+")


class Tagged(NamedTuple):
    text: str
    keywords: list[tuple[int, int]]  # spans

    def has_keyword_in(self, start: int, end: int) -> bool:
        return any(start < to and since < end for since, to in self.keywords)

    def shares(self, span: tuple[int, int], other: "Tagged") -> bool:
        """By its characters, since a tokeniser may cut the other text differently."""
        start, end = span
        piece = self.text[start:end].strip().lower()
        if piece.isascii():
            piece = _word_around(self.text, end - 1).lower() if piece.isalnum() else ""
            return bool(piece) and piece in _ASCII_WORD.findall(other.text.lower())
        return piece.isalnum() and piece in other.text.lower()


def _word_around(text: str, at: int) -> str:
    return next((found[0] for found in _ASCII_WORD.finditer(text) if found.end() > at), "")


def opening(title: str, text: str) -> str:
    return tidy(f"{title[:_CHARS]} {text[: 4 * _CHARS]}")[:_CHARS]


def tag(text: str, language: str, profiler: Profiler) -> Tagged:
    """Names, numbers and the better half of the TextRank keywords. The other words are the intent."""
    shown = Article("", "", text, language)
    profile = profiler(shown)
    is_keyword = profile.marks & (m.NAME | m.NUMBER) != 0
    is_keyword[profile.keywords[: (len(profile.keywords) + 1) // 2]] = True
    spans = profiler.token_spans(shown)[is_keyword[profile.tokens]].astype(int) - 1  # less the empty title's line end
    return Tagged(shown.text, [(start, end) for start, end in spans.tolist()])

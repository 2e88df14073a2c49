"""Which pairs the cross-encoder is asked about, what it reads of them, and what its answer does to their scores."""

import re
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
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


SHORT_TOKENS = 60  # content words: a headline and about one paragraph
UNSURE = 3.0  # log-odds either side of even
MOST_SHIFT = 3.0  # the encoder sees no dates and no body, so it may tip a decision and not overturn a clear one


def doubts(lengths: Array, graph: Array) -> Array:
    """Per row of two lengths and two log-odds: how far from even the less sure is; infinite for a long text."""
    return np.where(lengths.max(1) <= SHORT_TOKENS, np.abs(graph).min(1), np.inf)


def most_doubted(distances: Array, budget: int) -> Array:
    rows = np.argsort(distances, kind="stable")[:budget]
    return rows[distances[rows] < UNSURE]


def blended(graph: Array, encoder: Array, blend: Array) -> Array:
    """Rows of two log-odds, from both networks'. `blend` has per level a weight for each, and a constant."""
    shift = graph * blend[:, 0] + encoder * blend[:, 1] + blend[:, 2]
    odds = graph + np.clip(shift, -MOST_SHIFT, MOST_SHIFT) * (np.abs(graph) < UNSURE)
    odds[:, 1] = odds.max(1)  # same event implies same story
    return odds

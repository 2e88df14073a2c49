"""Tokenisers. Each gives one row per piece of the text: term hash, marks and length."""

import logging
import re
import struct
import tempfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from matcher.arrays import Array
from matcher.errors import NewsloomError
from matcher.text import marks as m
from matcher.text.language import english_stop_words

Tokeniser = Callable[[str], Array]

_ROW = struct.Struct("III")
_CACHED_PIECES = 400_000
_PIECE = re.compile(
    r" ?(?:\d+(?:[.,:]\d+)*|[\u3040-\u9fff]|[^\W\d_](?:\.[^\W\d_]\b)+|[^\W_\u3040-\u9fff]+(?:'[^\W\d_]+)?|.)", re.S
)
_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st sen rep gov gen lt col sgt capt cpl det rev jr sr no vs inc corp co ltd ave blvd rd
    jan feb aug sept sep oct nov dec calif fla""".split()
)
_WEEKDAYS = frozenset(["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"])
_MONTHS = "january february march april may june july august september october november december".split()
_MONTH_OF = {spelling: month for month in _MONTHS for spelling in (month, month[:3])} | {"sept": "september"}
_NUMBER_OF = {
    word: str(value)
    for words in ("two three four five six seven eight nine ten eleven twelve", "两 三 四 五 六 七 八 九 十")
    for value, word in enumerate(words.split(), 2)
}
# jieba's tags for particles, pronouns, prepositions, conjunctions, adverbs and the like.
_CHINESE_FUNCTION_TAGS = frozenset("cdefhkopqruy")
_CHINESE_STOP_WORDS = frozenset(
    """是 有 说 称 到 要 会 能 来 去 让 人 年 月 日 时 大 小 好 做 看 想 没 多 新 出 起 为 号 分 点
    一 个 可 无 表示 进行 没有 可以 记者 目前 认为 一个 相关 可能 成为 需要 介绍 报道 消息 近日 日前 据悉
    包括 有关 方面""".split()
)
_CHINESE_NAME_TAGS = frozenset(["nr", "nrt", "nrfg", "ns", "nt", "nz"])


def term_hash(term: str) -> int:
    return zlib.crc32(term.encode())


class _Rows(dict[Any, bytes]):
    """Describes each distinct piece once; news repeats its words, so nearly every piece is a lookup."""

    def __init__(self, describe: Callable[[Any], tuple[str, int, int]]) -> None:
        self._describe = describe

    def __missing__(self, piece: Any) -> bytes:
        if len(self) >= _CACHED_PIECES:
            self.clear()
        term, marks, length = self._describe(piece)
        row = self[piece] = _ROW.pack(term_hash(term), marks, length)
        return row

    def of(self, pieces: Iterable[Any]) -> Array:
        return np.frombuffer(bytearray().join(map(self.__getitem__, pieces)), np.uint32).reshape(-1, 3)


def _punctuation_marks(piece: str) -> int:
    if piece in ("\n", "。", "!", "?"):
        return m.SENTENCE_END | (m.BLANK if piece == "\n" else 0)
    if piece == ".":
        return m.FULL_STOP
    if piece.isspace() or not piece:
        return m.BLANK
    return m.CLOSING if piece in "\"'”)」』" else 0


def _describe_word(word: str, stem: Callable[[str], str], stop_words: frozenset[str]) -> tuple[str, int]:
    lower = word.lower()
    if word[0].isdigit() or lower in _NUMBER_OF:
        return _NUMBER_OF.get(lower, lower.replace(",", "")), m.CONTENT | m.NUMBER
    marks = m.CAPITALISED if word[0].isupper() else m.LOWER_CASE
    if lower in _ABBREVIATIONS or len(word) == 1 or "." in word:
        marks |= m.ABBREVIATION
    if word == "US" or lower == "u.s":
        return "usa", marks | m.CONTENT | m.TOPICAL
    base = lower if lower in stop_words else lower.partition("'")[0] if len(lower.partition("'")[0]) > 1 else lower
    if base in stop_words or base in ("a.m", "p.m") or (len(word) == 1 and word < "\u3040") or base[:2] == "i'":
        return "", marks | (m.LOCATIVE if lower in ("in", "near") else 0)
    if base in _WEEKDAYS or (base in _MONTH_OF and marks & m.CAPITALISED):
        return _MONTH_OF.get(base, base), (marks & m.ABBREVIATION) | m.CONTENT | m.TIME
    # With no tagger for English, endings stand in for parts of speech.
    verb_or_adverb = marks & m.LOWER_CASE and len(base) > 5 and base.endswith(("ed", "ly"))
    fragment = m.FRAGMENT if len(word) == 1 else 0
    return stem(base.replace(".", "")), marks | fragment | m.CONTENT | (0 if verb_or_adverb else m.TOPICAL)


def word_tokeniser(language: str) -> Tokeniser:
    """For English, with stems; for other languages, whole words and single ideographs."""
    import Stemmer

    stem = Stemmer.Stemmer("english", 0).stemWord if language == "en" else str
    stop_words = english_stop_words() if language == "en" else frozenset()

    def describe(piece: str) -> tuple[str, int, int]:
        word = piece.removeprefix(" ")
        term, marks = _describe_word(word, stem, stop_words) if word[:1].isalnum() else ("", _punctuation_marks(word))
        return term, marks | (m.AFTER_SPACE if word != piece else 0), len(piece)

    rows = _Rows(describe)
    return lambda text: rows.of(_PIECE.findall(text))


def _describe_chinese(tagged: tuple[str, str]) -> tuple[str, int, int]:
    word, tag = tagged
    term = _NUMBER_OF.get(word, word.lower())
    if not word[0].isalnum():
        marks = _punctuation_marks(word) & ~m.FULL_STOP
    elif term[0].isdigit():
        marks = m.CONTENT | m.NUMBER
    elif word.isascii():
        marks = 0 if len(word) == 1 or term in english_stop_words() else m.CONTENT | m.TOPICAL | m.NAME
    elif word in _CHINESE_STOP_WORDS or tag[0] in _CHINESE_FUNCTION_TAGS:
        marks = 0
    elif len(word) == 1:
        marks = 0 if tag == "m" else m.CONTENT | m.FRAGMENT
    elif tag in _CHINESE_NAME_TAGS:
        marks = m.CONTENT | m.TOPICAL | m.NAME | (m.PLACE if tag == "ns" else 0)
        marks |= m.ONE_SPELLING if tag in ("ns", "nt") else 0
        if tag == "ns" and len(word) > 2 and word[-1] in "省市县":
            term = word[:-1]  # 江苏省 is 江苏
    elif tag == "x":
        marks = m.CONTENT | m.TOPICAL | m.MAYBE_NAME
    else:
        marks = m.CONTENT | (m.TOPICAL if tag[0] in "nvj" else m.TIME if tag == "t" else 0)
    return term, marks, len(word)


def chinese_tokeniser(dictionary: Path | None = None) -> Tokeniser:
    """rjieba, or jieba itself where there is a user dictionary, which rjieba cannot load."""
    rows = _Rows(_describe_chinese)
    if dictionary is None:
        import rjieba

        return lambda text: rows.of(rjieba.tag(text))

    import jieba
    import jieba.posseg

    jieba.setLogLevel(logging.WARNING)
    segmenter = jieba.Tokenizer()
    # jieba would otherwise trust a cache file that anyone can write, in the shared temporary folder.
    with tempfile.TemporaryDirectory() as segmenter.tmp_dir:
        segmenter.initialize()
    try:
        with dictionary.open("rb") as words:
            segmenter.load_userdict(words)
    except (OSError, ValueError) as error:
        raise NewsloomError(f"cannot read the dictionary {dictionary}: {error}") from None
    tagger = jieba.posseg.POSTokenizer(segmenter)
    return lambda text: rows.of((pair.word, pair.flag) for pair in tagger.cut(text))

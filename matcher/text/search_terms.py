"""The terms that full-text search indexes and looks up. They are stored, so changing them needs a migration.

Ideographs are indexed in overlapping pairs, so that any two-character word is found, however a segmenter
would cut around it. The index knows no positions: it shortlists for a phrase, and a pattern decides.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

import Stemmer

from matcher.lang import DEFAULT, language
from matcher.text.normalise import GAP, plain, unsegmented

# A query has no language, so one index serves all, with the stemmer and the possessive of the default.
_STEMMER, _POSSESSIVE = language(DEFAULT).stemmer, language(DEFAULT).possessive
_HAN = r"\u3040-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W_{_HAN}]"
IDEOGRAPHS = re.compile(f"[{_HAN}]+")
_WORD = re.compile(f"{_LETTER}{{1,40}}")
_PIECE = re.compile(f"[{_HAN}]+|{_LETTER}+")
_TITLE_END = "\x01"  # no folded text has it, and no phrase crosses it
_BETWEEN_WORDS = rf"(?:[^\w{_TITLE_END}]|_)"
_MAX_TERMS = 32


class Lookup(NamedTuple):
    """All must match. Each holds letters and digits only, so none can be the index's own syntax."""

    terms: tuple[str, ...]
    prefixes: tuple[str, ...]  # lone ideographs
    pieces: tuple[str, ...]  # what to look for in a text, to show where it matched


def _folded(plain_text: str) -> str:
    return plain_text.replace(GAP, "").lower().replace(f"{_POSSESSIVE} ", " ")


def folded_words(text: str) -> str:
    """Of a query, or of a title alone."""
    return _folded(plain(f"{text} "))


def folded_article(title: str, text: str) -> str:
    from matcher.text.profile import MAX_TITLE_CHARS, spanned_text  # here, so that listing stories loads no numpy

    # A NUL is stored as U+FFFD, which folds to a space, and the stored text must give these terms again.
    whole = unsegmented(plain(spanned_text(title, text).replace("\0", " ")))
    end = min(len(title), MAX_TITLE_CHARS)
    return _folded(f"{whole[:end]}{_TITLE_END}{whole[end + 1 :]}" if whole[end] == "\n" else whole)


def _stems(words: Iterable[str]) -> list[str]:
    return list(Stemmer.Stemmer(_STEMMER, 0).stemWords(words))  # a stemmer may not be shared between threads


def stems_in(folded: str) -> set[str]:
    return set(_stems(set(_WORD.findall(folded))))


def pairs_in(folded: str) -> str:
    """Each followed by a space. The last ideograph of a run stands alone too, so that each starts some term."""
    if folded.isascii():
        return ""
    import numpy as np

    chars = np.frombuffer(f"{folded} ".encode("utf-32-le"), np.uint32)
    chars = np.where((chars - 0x3040 <= 0x9FFF - 0x3040) | (chars - 0xAC00 <= 0xD7AF - 0xAC00), chars, 32)
    pairs = chars[:-1] << 16 | chars[1:]
    pairs.sort()
    pairs = pairs[pairs.searchsorted(33 << 16) :]
    pairs = np.concatenate([pairs[:1], pairs[1:].compress(pairs[1:] != pairs[:-1])])
    spaced = np.full((len(pairs), 3), 32, "<u2")
    spaced[:, 0], spaced[:, 1] = pairs >> 16, pairs & 0xFFFF
    return spaced.tobytes().decode("utf-16-le")


def index_terms(title: str, text: str) -> str:
    """Separated by spaces, and in order, which spares Postgres a sort."""
    folded = folded_article(title, text)
    return " ".join([*sorted(stems_in(folded)), pairs_in(folded)])


def _start_of(word: str, stem: str) -> str:
    """What the forms of a word begin with, unless too many other words do."""
    start = stem if word.startswith(stem) else stem[:-1]
    return start if len(start) > 2 else word


def lookup_of(text: str) -> Lookup:
    folded = folded_words(text)
    runs, words = IDEOGRAPHS.findall(folded), _WORD.findall(folded)
    stems = _stems(words)
    terms = dict.fromkeys([*stems, *(run[at : at + 2] for run in runs for at in range(len(run) - 1))])
    starts = map(_start_of, words, stems)
    lone = tuple(run for run in runs if len(run) == 1)
    return Lookup(tuple(terms)[:_MAX_TERMS], lone[:_MAX_TERMS], (*runs, *starts))


def phrase_of(text: str, *, quoted: bool) -> re.Pattern[str] | None:
    """What a folded text must hold; None if the index can tell: for one word in any form, or two ideographs."""
    folded = folded_words(text)
    pieces = list(_PIECE.finditer(folded))
    if len(pieces) == 1:
        only = pieces[0][0]
        if len(only) <= 2 if IDEOGRAPHS.match(only) else not quoted and _WORD.fullmatch(only):
            return None
    # Each use of _LETTER takes milliseconds to compile, so only the ends have it. Inside, the gaps bound the words.
    pattern, before = "", None
    for piece in pieces:
        is_word = not IDEOGRAPHS.match(piece[0])
        if before is None:
            pattern = _starting_a_word(piece[0]) if is_word else piece[0]
        elif piece.start() == before.end():
            pattern += f" *{piece[0]}"  # ideographs may have a space beside a Latin word
        elif is_word:  # folding drops a possessive only before a space
            pattern += (
                f"(?:(?:{_POSSESSIVE})?{_BETWEEN_WORDS}+)" + ("?" if IDEOGRAPHS.match(before[0]) else "") + piece[0]
            )
        else:
            pattern += f"(?:{_POSSESSIVE})?{_BETWEEN_WORDS}*{piece[0]}"
        before = piece
    if before and not IDEOGRAPHS.match(before[0]):
        pattern += f"(?!{_LETTER})"
    return re.compile(pattern)


def piece_pattern(piece: str) -> str:
    """With the rest of its word, if it may be a stem."""
    if IDEOGRAPHS.match(piece):
        return piece
    return _starting_a_word(piece) + (f"{_LETTER}*" if len(piece) > 2 and piece.isalpha() else f"s?(?!{_LETTER})")


def _starting_a_word(letters: str) -> str:
    """It looks behind only afterwards: a pattern that starts with plain letters is found many times as fast."""
    return f"{letters}(?<!{_LETTER}{letters})"

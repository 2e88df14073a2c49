"""Text as matching sees it, with a way back to the offsets of what the publisher wrote."""

import html
import re
import unicodedata
from functools import cache
from typing import Any

import opencc

from matcher.lang import UNKNOWN, any_wording, language

GAP = "\0"  # marks a character to skip, so that every step below keeps the text's length

_BLOCK_TAG = re.compile(r"</?(?:p|div|br|li|tr|h[1-6]|blockquote)\b", re.I)
_MARKUP = re.compile(
    r"<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->|</[a-z][a-z0-9]*>|<[a-z][a-z0-9]*(?:\s[^<>]*=[^<>]*)?\s?/?>"
    r"|<(?:P|BR|DIV|B|I)\s?/?>|</[A-Z]+>"
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_URL = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)[!-~]+")
_HAN = r"[\u3001-\u303f\u3400-\u9fff,;:!?]"
_SPACE_BY_IDEOGRAPH = re.compile(rf"(?<={_HAN}) | (?={_HAN})")
_WRAP_COLUMN = 100
_QUERY_CHARS = 256
_NOT_MET = 0xFFFFFFFF

_NOTICE = any_wording(lambda wording: wording.closing_notices)
_NOTICE_REACH = 400  # characters from the end
_SENTENCE = re.compile(r"[^.!?。…\n]+")


@cache
def _simplifier() -> Any:
    return opencc.OpenCC("t2s")


class _Folding(dict[int, str]):
    """Each character's plain form: half-width, simplified, one kind of quote, space and line end."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        category = unicodedata.category(char)
        if char in "\n\x0b\x0c\x85\u2028\u2029":
            plain = "\n"
        elif category == "Cf" or char in "\r\0" or "\u0300" <= char <= "\u036f":
            plain = GAP
        elif category in ("Cc", "Cs", "Zs") or char == "\ufffd":
            plain = " "
        elif char in "‘’":
            plain = "'"
        elif "\u3400" <= char <= "\u9fff":
            plain = char if char.encode("gb2312", "ignore") else _simplifier().convert(char)
        elif "\u00c0" <= char <= "\u024f":
            plain = unicodedata.normalize("NFD", char)[0]
        else:
            plain = unicodedata.normalize("NFKC", char)
        self[code] = plain if len(plain) == 1 else char
        return self[code]


_FOLDING = _Folding()


@cache
def _folding_table() -> Any:
    import numpy as np

    return np.full(0x110000, _NOT_MET, np.uint32)


def fold(text: str) -> str:
    """As `text.translate(_FOLDING)`, which is slow for all but ASCII."""
    if text.isascii() and text.isprintable():
        return text
    if len(text) <= _QUERY_CHARS or text.isascii():
        return text.translate(_FOLDING)
    import numpy as np  # here, so that a search does not wait for it

    table, codes = _folding_table(), np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    if (folded := table.take(codes)).max() == _NOT_MET:
        new = np.unique(codes[folded == _NOT_MET])
        table[new] = [ord(_FOLDING[code]) for code in new.tolist()]
        folded = table.take(codes)
    return str(folded.data, "utf-32-le")


def blank(match: re.Match[str]) -> str:
    return " ".ljust(len(match[0]), GAP)


def _without_notice(sentence: re.Match[str]) -> str:
    return blank(sentence) if _NOTICE.search(sentence[0].lower()) else sentence[0]


def _drop_tag(match: re.Match[str]) -> str:
    return ("\n" if _BLOCK_TAG.match(match[0]) else GAP).ljust(len(match[0]), GAP)


def _unescape(match: re.Match[str]) -> str:
    return html.unescape(match[0]).ljust(len(match[0]), GAP)


def plain(text: str, code: str = UNKNOWN) -> str:
    """Folded, without markup or URLs, and of the same length. `code` is the text's language."""
    if "<" in text:
        text = _MARKUP.sub(_drop_tag, text)
    if "&" in text:
        text = _ENTITY.sub(_unescape, text)
    text = fold(text)
    if "http" in text or "www." in text or "pic." in text:
        text = _URL.sub(blank, text)
    return text if language(code).space else unsegmented(text)


def unsegmented(text: str) -> str:
    """Joins ideographs again, where a corpus has put spaces between their words."""
    return _SPACE_BY_IDEOGRAPH.sub(GAP, text) if text.count(" ") > len(text) / 5 else text


def plain_title(title: str, code: str) -> str:
    return plain(title, code).replace("\n", " ")


def plain_line(piece: str, code: str = UNKNOWN) -> str:
    """In lower case and without gaps, for patterns to read."""
    # A NUL is stored as U+FFFD, and the stored text must give the same answer.
    return plain_title(piece.replace("\0", " "), code).replace(GAP, "").strip().lower()


def plain_body(text: str, code: str) -> str:
    """Without a paywall's notice or a disclaimer at its end."""
    text = plain(text, code)
    start = max(0, len(text) - _NOTICE_REACH)
    if _NOTICE.search(text[start:].lower()):
        return text[:start] + _SENTENCE.sub(_without_notice, text[start:])
    return text


def is_hard_wrapped(text: str) -> bool:
    lines = text.split("\n")
    return len(lines) > 2 and max(map(len, lines)) <= _WRAP_COLUMN

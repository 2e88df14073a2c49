"""Text as matching sees it, with a way back to the offsets of what the publisher wrote."""

import html
import re
import unicodedata
from functools import cache
from typing import Any

import opencc

GAP = "\0"  # marks a character to skip, so that every step below keeps the text's length

_BLOCK_TAG = re.compile(r"</?(?:p|div|br|li|tr|h[1-6]|blockquote)\b", re.I)
_MARKUP = re.compile(
    r"<(script|style)\b[^<>]*>[^<]*</\1>|<!--[^<>]*-->|</[a-z][a-z0-9]*>|<[a-z][a-z0-9]*(?:\s[^<>]*=[^<>]*)?\s?/?>"
    r"|<(?:P|BR|DIV|B|I)\s?/?>|</[A-Z]+>"
)
_ENTITY = re.compile(r"&#?\w{2,8};")
_ADDRESS = re.compile(r"(?:https?://|www\.|pic\.twitter\.com/)[!-~]+")
_HAN = r"[\u3001-\u303f\u3400-\u9fff,;:!?]"
_SPACE_IN_CHINESE = re.compile(rf"(?<={_HAN}) | (?={_HAN})")
_WRAP_COLUMN = 100
_QUERY_CHARS = 256
_NOT_MET = 0xFFFFFFFF

# What stands in for an article, or ends its teaser.
_NOTICE = re.compile(
    r"subscribe (?:now|today|to (?:continue|read|unlock|keep|get))|subscribers only"
    r"|already (?:a (?:subscriber|member\?)|have an account)"
    r"|(?:only|exclusively|reserved) (?:available )?(?:to|for) (?:our )?(?:pa\w+ )?(?:subscribers|members)"
    r"|(?:sign|log) ?in to (?:continue|read)|to (?:continue|keep) reading|free article|unlimited (?:digital )?access"
    r"|page (?:not found|you (?:are|were|requested)|you're)|404 (?:error|not found)|error 404|access denied"
    r"|enable (?:javascript|cookies)|\[\+\d+ chars\]"
    r"|页面(?:不存在|未找到|已被?删除|找不到)"
    r"|找不到(?:该|此)?(?:页面|网页)|(?:订阅|登录|付费)后(?:即?可)?(?:继续)?(?:阅读|查看)"
    r"|(?:仅限|仅供|专供)(?:付费|订阅)?(?:会员|订户|用户)阅读|(?:内容|文章)已被(?:发布者)?删除"
    r"|免责声明|版权(?:声明|所有)|不构成(?:任何)?投资建议|不代表本[网站报平]|(?:不得|禁止|严禁|谢绝)转载|转载请注明"
)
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
    if len(text) <= _QUERY_CHARS or text.isascii():
        return text.translate(_FOLDING)
    import numpy as np  # here, so that a search does not wait for it

    table, codes = _folding_table(), np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    if new := set(codes[table.take(codes) == _NOT_MET].tolist()):
        table[list(new)] = [ord(_FOLDING[code]) for code in new]
    return str(table.take(codes).tobytes().decode("utf-32-le"))


def blank(match: re.Match[str]) -> str:
    return " ".ljust(len(match[0]), GAP)


def _without_notice(sentence: re.Match[str]) -> str:
    return blank(sentence) if _NOTICE.search(sentence[0].lower()) else sentence[0]


def _drop_tag(match: re.Match[str]) -> str:
    return ("\n" if _BLOCK_TAG.match(match[0]) else GAP).ljust(len(match[0]), GAP)


def _unescape(match: re.Match[str]) -> str:
    return html.unescape(match[0]).ljust(len(match[0]), GAP)


def plain(text: str, language: str) -> str:
    if "<" in text:
        text = _MARKUP.sub(_drop_tag, text)
    if "&" in text:
        text = _ENTITY.sub(_unescape, text)
    text = fold(text)
    if "http" in text or "www." in text or "pic." in text:
        text = _ADDRESS.sub(blank, text)
    if language == "zh" and text.count(" ") > len(text) / 5:
        text = _SPACE_IN_CHINESE.sub(GAP, text)
    return text


def plain_title(title: str, language: str) -> str:
    return plain(title, language).replace("\n", " ")


def plain_body(text: str, language: str) -> str:
    """Without a paywall's notice or a disclaimer at its end."""
    text = plain(text, language)
    start = max(0, len(text) - _NOTICE_REACH)
    if _NOTICE.search(text[start:].lower()):
        return text[:start] + _SENTENCE.sub(_without_notice, text[start:])
    return text


def is_hard_wrapped(text: str) -> bool:
    lines = text.split("\n")
    return len(lines) > 2 and max(map(len, lines)) <= _WRAP_COLUMN

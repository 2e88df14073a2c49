"""Text as matching sees it, with a way back to the offsets of what the publisher wrote."""

import html
import re
import unicodedata
from functools import cache
from typing import Any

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
_WRAPPED_LINE_END = re.compile(r"(?<=[^\n])\n(?=\S)")
_LINE_END_IN_SENTENCE = re.compile(r"\n(?=[a-z])")
_WRAP_COLUMN = 100
_QUERY_CHARS = 256
_NOT_MET = 0xFFFFFFFF

# Who wrote or distributed an article says nothing of what happened. A dateline's place does, and stays.
_ENGLISH_CREDITS = re.compile(
    r"^ *(?:By|BY) [A-Z][\w.'-]+(?: (?:and )?[A-Z][\w.'-]+){1,5} *$"
    r"|\((?:AP|AFP|UPI|CNN|Reuters|REUTERS|Bloomberg|[KW][A-Z]{2,3}(?:-TV)?)\)"
    r"|^ *(?:\(?Copyright|©|\((?:Additional r|R)eporting by|Follow .{1,60} on Twitter|Click here|CLICK HERE)"
    r"[^\n]{0,250}$"
    r"|^[^\n]{0,120} contributed to this (?:report|story|article)\.? *$"
    r"|^ *(?:ADVERTISEMENT|Advertisement|Reuter|REUTER)\W{0,5}$",
    re.M,
)
_CHINESE_CREDITS = re.compile(
    r"[(【\[][^()【】\[\]\n]{0,16}(?:记者|编辑|通讯员|来源|作者|报道|责编)[^()【】\[\]\n]{0,30}[)】\]]"
    r"|(?:责任编辑|责编|编辑|校对|审核|来源|作者|摄影|监制) ?[:|丨/] ?[^\s,。]{1,12}"
    r"|(?:中新网|中新社|新华社|新华网|人民网|央广网)(?:客户端)?|\d{1,2}月\d{1,2}日(?:电|讯)|原标题:|\(完\)"
)
# What stands in for an article, or ends its teaser.
_NOTICE = re.compile(
    r"subscribe (?:now|today|to (?:continue|read|unlock|keep|get))|subscribers only"
    r"|already (?:a subscriber|have an account)"
    r"|(?:only|exclusively|reserved) (?:available )?(?:to|for) (?:our )?(?:pa\w+ )?(?:subscribers|members)"
    r"|(?:sign|log) ?in to (?:continue|read)|to (?:continue|keep) reading|free article|unlimited (?:digital )?access"
    r"|page (?:not found|you (?:are|were|requested)|you're)|404 (?:error|not found)|error 404|access denied"
    r"|enable (?:javascript|cookies)|\[\+\d+ chars\]"
    r"|页面(?:不存在|未找到|已被?删除|找不到)"
    r"|找不到(?:该|此)?(?:页面|网页)|(?:订阅|登录|付费)后(?:即?可)?(?:继续)?(?:阅读|查看)"
    r"|(?:仅限|仅供|专供)(?:付费|订阅)?(?:会员|订户|用户)阅读|(?:内容|文章)已被(?:发布者)?删除"
)
_NOTICE_REACH = 400  # characters from the end
_SENTENCE = re.compile(r"[^.!?。…\n]+")
_SITE_SUFFIX = re.compile(r"(?<=.{20}) [-|–] (?:[A-Z0-9][^\s]*(?: |$)|[-|&,] |and |of ){1,16}$")


@cache
def _simplifier() -> Any:
    import opencc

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


def _fold(text: str) -> str:
    """As `text.translate(_FOLDING)`, which is slow for all but ASCII."""
    if len(text) <= _QUERY_CHARS or text.isascii():
        return text.translate(_FOLDING)
    import numpy as np  # here, so that a search does not wait for it

    table, codes = _folding_table(), np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    if new := set(codes[table.take(codes) == _NOT_MET].tolist()):
        table[list(new)] = [ord(_FOLDING[code]) for code in new]
    return str(table.take(codes).tobytes().decode("utf-32-le"))


def _blank(match: re.Match[str]) -> str:
    return " ".ljust(len(match[0]), GAP)


def _without_notice(sentence: re.Match[str]) -> str:
    return _blank(sentence) if _NOTICE.search(sentence[0].lower()) else sentence[0]


def _drop_tag(match: re.Match[str]) -> str:
    return ("\n" if _BLOCK_TAG.match(match[0]) else GAP).ljust(len(match[0]), GAP)


def _unescape(match: re.Match[str]) -> str:
    return html.unescape(match[0]).ljust(len(match[0]), GAP)


def plain(text: str, language: str) -> str:
    if "<" in text:
        text = _MARKUP.sub(_drop_tag, text)
    if "&" in text:
        text = _ENTITY.sub(_unescape, text)
    text = _fold(text)
    if "http" in text or "www." in text or "pic." in text:
        text = _ADDRESS.sub(_blank, text)
    if language == "zh" and text.count(" ") > len(text) / 5:
        text = _SPACE_IN_CHINESE.sub(GAP, text)
    return text


def normalise_title(title: str, language: str) -> str:
    """The title at its original length, with GAP where a character is to be skipped."""
    title = plain(title, language).replace("\n", " ")
    if language == "en" and not title.isupper():
        suffix = _SITE_SUFFIX.search(title)
        if suffix and re.search(r"News|\.com|TV|Times|Post|Journal|Tribune|Herald|CBS|NBC|ABC|FOX", suffix[0]):
            return title[: suffix.start()].ljust(len(title), GAP)
    return title


def is_hard_wrapped(text: str) -> bool:
    lines = text.split("\n")
    return len(lines) > 2 and max(map(len, lines)) <= _WRAP_COLUMN


def normalise_body(text: str, language: str) -> str:
    """The body at its original length, with GAP where a character is to be skipped."""
    text = plain(text, language)
    start = max(0, len(text) - _NOTICE_REACH)
    if _NOTICE.search(text[start:].lower()):
        text = text[:start] + _SENTENCE.sub(_without_notice, text[start:])
    if language == "zh":
        return _CHINESE_CREDITS.sub(_blank, text.replace("  ", "\n "))
    text = _ENGLISH_CREDITS.sub(_blank, text)
    return (_WRAPPED_LINE_END if is_hard_wrapped(text) else _LINE_END_IN_SENTENCE).sub(" ", text)

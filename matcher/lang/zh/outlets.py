"""How Chinese outlets label their headlines."""

import re

from matcher.text.outlets import Labels

_OUTLET_WORD = (
    r"(?:[^互联电球罗落法]网|[日晚早晨时商周邮快]报|在线|新闻|客户端|频道|电视台|电台|卫视|通讯社|周刊|杂志|头条|资讯|财经|融媒体?"
    r"|\.(?:com|cn|net|org))"
)
_ENDS_AS_OUTLET = re.compile(rf"{_OUTLET_WORD}(?:中心|首页|[\w ]{{0,3}}版| ?\(.*\))?$")
_CLAUSE = re.compile(r"[,;:?!。“”\"《》]|[\u3400-\u9fff] [\u3400-\u9fff]|\d[月日期]|\d-\d")
_SHORT_NAME = re.compile(r"[\u3400-\u9fff]{2,6}")
# A bare hyphen also joins partners and the parts of a foreign name: 中国-东盟, 凯文-杜兰特.
_HYPHENATED = re.compile(r"(?:中国|从..|[A-Za-z\d·斯尔克特德姆恩文诺尼里利拉卡夫奥逊森伦莱罗])$")


def _is_label(headline: str, separator: str, segment: str) -> bool:
    """A site, a section or a tag. A column's name may come first instead, so the headline must be the longer part."""
    length = len(segment) // 3 if segment.isascii() else len(segment)
    if "_" in separator:
        return len(headline) >= 5 and length <= 40 and not (headline[-1].isascii() and segment[:1].isascii())
    if length <= 25 and segment.endswith(("门户", "门户网站", "官方网站", "官网")):
        return len(headline) >= 8
    if length > 14 or _CLAUSE.search(segment):
        return False
    if _ENDS_AS_OUTLET.search(segment):
        return len(headline) >= 5
    if len(headline) < max(10, length + 1) or length > (5 if "——" in separator else 10):
        return False
    if len(separator) > 1 or separator in "|丨":
        return not (headline[-1].isdigit() and segment[:1].isdigit())
    return separator == "-" and bool(_SHORT_NAME.fullmatch(segment)) and not _HYPHENATED.search(headline)


LABELS = Labels(
    separator=re.compile(r" *(?:_+|[|丨]|[-–—]+) *| (?=\w{2,6}(?:在线|新闻网|客户端|电视台|[日晚晨时商]报)$)"),
    is_label=_is_label,
    outlet=re.compile(rf"[\w.]{{1,8}}{_OUTLET_WORD}"),
    link_label=re.compile(r"(?: +[A-Za-z][!-~]*){0,4} +[^\s,;:?!。]{2,20}$"),
)

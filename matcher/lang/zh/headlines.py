"""Chinese headlines: how outlets label them, and how a digest announces itself."""

import re

from matcher.lang.base import Labels

_OUTLET_WORD = (
    r"(?:[^互联电球罗落法]网|[日晚早晨时商周邮快]报|在线|新闻|客户端|频道|电视台|电台|卫视|通讯社|周刊|杂志|头条|资讯|财经|融媒体?"
    r"|\.(?:com|cn|net|org))"
)
_ENDS_AS_OUTLET = re.compile(rf"{_OUTLET_WORD}(?:中心|首页|[\w ]{{0,3}}版| ?\(.*\))?$")
_CLAUSE = re.compile(r"[,;:?!。“”\"《》]|[\u3400-\u9fff] [\u3400-\u9fff]|\d[月日期]|\d-\d")
_SHORT_NAME = re.compile(r"[\u3400-\u9fff]{2,6}")
# A bare hyphen also joins partners and the parts of a foreign name: 中国-东盟, 凯文-杜兰特.
_HYPHENATED = re.compile(r"(?:中国|从..|[A-Za-z\d·斯尔克特德姆恩文诺尼里利拉卡夫奥逊森伦莱罗])$")

_END = r"(?=[|丨:】\]【 \d(]|$)"
_EDITION = re.compile(
    r"早知道(?=[|丨:】\]]|$)|新闻联播》?(?:要闻|主要内容)|读懂世界$"
    rf"|(?:早参|早新闻|[财新][经闻]早餐|[8八]点见|早[78七八]点|[早晚]间新闻){_END}"
    rf"|(?:要闻|新闻|热点|资讯|大事|公告)(?:汇总|集锦|速览|一览|回顾|简报|摘要|精选|盘点){_END}"
    rf"|(?:今日|每日|一周|本周|[早午晚]间)(?:国[内际]|财经|科技)?(?:要闻|大事|简讯|简报){_END}"
    rf"|(?:^|[【\[|丨\d日]|财经|新闻|科技|每日|今日)[早午晚晨]报{_END}"
)
# Newspapers have these in their names too.
_COLUMN = re.compile(r"(?:[早午晚晨周]报|早读|夜读|早安\w{0,2}|要闻|速览) ?[|丨:】\]]|[|丨] ?\w{0,6}[早午晚晨周]报$")
_ONE_STORY = re.compile(r"疫情|地震|台风|战[事况争]|冲突|局势|事故|峰会|两会|世界杯|[奥亚]运")
_SECTION = re.compile(r"_.*|(?<=.{10})- ?\w{2,8}$")
_LABEL = re.compile(r"^[^|丨:】\];]{0,14}(?=[|丨:】\]])")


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


def is_digest(title: str) -> bool:
    title = _SECTION.sub("", title)
    label = _LABEL.match(title)
    if label and _ONE_STORY.search(label[0]):
        return False
    items = sum(len(item) >= 4 for item in title.split(";"))
    if items > 1 and _COLUMN.search(title):
        return True
    edition = _EDITION.search(title)
    return items > 2 or bool(edition and not _ONE_STORY.search(title[: edition.start()][-8:]))

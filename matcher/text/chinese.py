"""Chinese: credits, segmentation and names."""

import logging
import re
import tempfile
from pathlib import Path

from matcher.errors import NewsloomError
from matcher.text import marks as m
from matcher.text.language import english_stop_words
from matcher.text.normalise import blank, plain_body, plain_title
from matcher.text.outlets import Labels, without_outlets
from matcher.text.tokens import NUMBER_OF, Language, Rows, Tokeniser, punctuation_marks

_CREDITS = re.compile(
    r"[(【\[][^()【】\[\]\n]{0,16}(?:记者|编辑|通讯员|来源|作者|报道|责编)[^()【】\[\]\n]{0,30}[)】\]]"
    r"|(?:责任编辑|责编|编辑|校对|审核|来源|作者|摄影|监制) ?[:|丨/] ?[^\s,。]{1,12}"
    r"|(?:中新网|中新社|新华社|新华网|人民网|央广网)(?:客户端)?|\d{1,2}月\d{1,2}日(?:电|讯)|原标题:|\(完\)"
)
# jieba's tags for particles, pronouns, prepositions, conjunctions, adverbs and the like.
_FUNCTION_TAGS = frozenset("cdefhkopqruy")
_STOP_WORDS = frozenset(
    """是 有 说 称 到 要 会 能 来 去 让 人 年 月 日 时 大 小 好 做 看 想 没 多 新 出 起 为 号 分 点
    一 个 可 无 表示 进行 没有 可以 记者 目前 认为 一个 相关 可能 成为 需要 介绍 报道 消息 近日 日前 据悉
    包括 有关 方面""".split()
)
_NAME_TAGS = frozenset(["nr", "nrt", "nrfg", "ns", "nt", "nz"])

_OUTLET_WORD = (
    r"(?:[^互联电球罗落法]网|[日晚早晨时商周邮快]报|在线|新闻|客户端|频道|电视台|电台|卫视|通讯社|周刊|杂志|头条|资讯|财经|融媒体?"
    r"|\.(?:com|cn|net|org))"
)
_ENDS_AS_OUTLET = re.compile(rf"{_OUTLET_WORD}(?:中心|首页|[\w ]{{0,3}}版| ?\(.*\))?$")
_CLAUSE = re.compile(r"[,;:?!。“”\"《》]|[\u3400-\u9fff] [\u3400-\u9fff]|\d[月日期]|\d-\d")
_SHORT_NAME = re.compile(r"[\u3400-\u9fff]{2,6}")
# A bare hyphen also joins partners and the parts of a foreign name: 中国-东盟, 凯文-杜兰特.
_HYPHENATED = re.compile(r"(?:中国|从..|[A-Za-z\d·斯尔克特德姆恩文诺尼里利拉卡夫奥逊森伦莱罗])$")


def chinese(dictionary: Path | None = None) -> Language:
    return Language(_normalise, _tokeniser(dictionary))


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


_LABELS = Labels(
    separator=re.compile(r" *(?:_+|[|丨]|[-–—]+) *| (?=\w{2,6}(?:在线|新闻网|客户端|电视台|[日晚晨时商]报)$)"),
    is_label=_is_label,
    outlet=re.compile(rf"[\w.]{{1,8}}{_OUTLET_WORD}"),
    link_label=re.compile(r"(?: +[A-Za-z][!-~]*){0,4} +[^\s,;:?!。]{2,20}$"),
)


def _normalise(title: str, text: str) -> tuple[str, str]:
    title, text = without_outlets(plain_title(title, "zh"), plain_body(text, "zh"), _LABELS)
    return title, _CREDITS.sub(blank, text.replace("  ", "\n "))


def _describe(tagged: tuple[str, str]) -> tuple[str, int, int]:
    word, tag = tagged
    term = NUMBER_OF.get(word, word.lower())
    if not word[0].isalnum():
        marks = punctuation_marks(word) & ~m.FULL_STOP
    elif term[0].isdigit():
        marks = m.CONTENT | m.NUMBER
    elif word.isascii():
        marks = 0 if len(word) == 1 or term in english_stop_words() else m.CONTENT | m.TOPICAL | m.NAME
    elif word in _STOP_WORDS or tag[0] in _FUNCTION_TAGS:
        marks = 0
    elif len(word) == 1:
        marks = 0 if tag == "m" else m.CONTENT | m.FRAGMENT
    elif tag in _NAME_TAGS:
        marks = m.CONTENT | m.TOPICAL | m.NAME | (m.PLACE if tag == "ns" else 0)
        marks |= m.ONE_SPELLING if tag in ("ns", "nt") else 0
        if tag == "ns" and len(word) > 2 and word[-1] in "省市县":
            term = word[:-1]  # 江苏省 is 江苏
    elif tag == "x":
        marks = m.CONTENT | m.TOPICAL | m.MAYBE_NAME
    else:
        marks = m.CONTENT | (m.TOPICAL if tag[0] in "nvj" else m.TIME if tag == "t" else 0)
    return term, marks, len(word)


def _tokeniser(dictionary: Path | None) -> Tokeniser:
    """rjieba, or jieba itself where there is a user dictionary, which rjieba cannot load."""
    rows = Rows(_describe)
    if dictionary is None:
        import rjieba  # it loads its dictionary, which English does not need

        return lambda text: rows.of(rjieba.tag(text))

    import jieba.posseg  # slow to import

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

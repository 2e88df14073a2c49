"""Chinese: credits, segmentation and names."""

import logging
import re
import tempfile
from pathlib import Path

from matcher.arrays import Array
from matcher.errors import NewsloomError
from matcher.lang import language
from matcher.lang.base import Analyser
from matcher.lang.zh.headlines import LABELS
from matcher.lang.zh.regional import with_mainland_spellings
from matcher.text import marks as m
from matcher.text.normalise import blank, plain_body, plain_title
from matcher.text.outlets import without_outlets
from matcher.text.tokens import NUMBER_OF, Rows, Tokeniser, punctuation_marks

_CREDITS = re.compile(
    r"(?=[(【\[责编校审来作摄监中新人央原\d])(?:"  # what they start with, which spares trying each at every character
    r"[(【\[][^()【】\[\]\n]{0,16}(?:记者|编辑|通讯员|来源|作者|报道|责编)[^()【】\[\]\n]{0,30}[)】\]]"
    r"|(?:责任编辑|责编|编辑|校对|审核|来源|作者|摄影|监制) ?[:|丨/] ?[^\s,。]{1,12}"
    r"|(?:中新网|中新社|新华社|新华网|人民网|央广网)(?:客户端)?|\d{1,2}月\d{1,2}日(?:电|讯)|原标题:|\(完\))"
)
# jieba's tags for particles, pronouns, prepositions, conjunctions, adverbs and the like.
_FUNCTION_TAGS = frozenset("cdefhkopqruy")
_NAME_TAGS = frozenset(["nr", "nrt", "nrfg", "ns", "nt", "nz"])


def analyser(dictionary: Path | None) -> Analyser:
    return Analyser(_normalise, with_mainland_spellings(_tokeniser(dictionary)))


def _normalise(title: str, text: str) -> tuple[str, str]:
    title, text = without_outlets(plain_title(title, "zh"), plain_body(text, "zh"), LABELS)
    return title, _CREDITS.sub(blank, text.replace("  ", "\n "))


def _describe(tagged: tuple[str, str]) -> tuple[str, int, int]:
    word, tag = tagged
    term = NUMBER_OF.get(word, word.lower())
    if not word[0].isalnum():
        marks = punctuation_marks(word) & ~m.FULL_STOP
    elif term[0].isdigit():
        marks = m.CONTENT | m.NUMBER
    elif word.isascii():
        marks = 0 if len(word) == 1 or term in language("en").stop_words else m.CONTENT | m.TOPICAL | m.NAME
    elif word in language("zh").stop_words or tag[0] in _FUNCTION_TAGS:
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


class _Rjieba:
    """Its tag depends on the word alone, and cutting takes half as long as tagging. So each word is tagged once."""

    def __init__(self) -> None:
        import rjieba  # it loads its dictionary, which English does not need

        self._cut, self._tag, self._rows, self._text = rjieba.cut, rjieba.tag, Rows(self._describe), ""

    def __call__(self, text: str) -> Array:
        self._text = text
        return self._rows.of(self._cut(text))

    def _describe(self, word: str) -> tuple[str, int, int]:
        tagged = self._tag(word)
        if len(tagged) > 1:  # it is one word only in its sentence
            tagged = self._tag("。".join(each for each in self._text.split("。") if word in each))
        return _describe((word, dict(tagged)[word]))


def _tokeniser(dictionary: Path | None) -> Tokeniser:
    """rjieba, or jieba itself where there is a user dictionary, which rjieba cannot load."""
    if dictionary is None:
        return _Rjieba()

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
    tagger, rows = jieba.posseg.POSTokenizer(segmenter), Rows(_describe)
    return lambda text: rows.of((pair.word, pair.flag) for pair in tagger.cut(text))

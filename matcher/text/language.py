"""Which language a text is in."""

import re
from functools import cache
from importlib.resources import files

UNKNOWN = "und"
_SAMPLE_CHARS = 1500
_NOISE = re.compile(r"<[^<>]{1,500}>|https?://\S+|&#?\w+;")
_HAN = re.compile(r"[\u3400-\u9fff]")
_KANA = re.compile(r"[\u3040-\u30fa]")
_HANGUL = re.compile(r"[\uac00-\ud7af]")
_LATIN_WORD = re.compile(r"[a-z\u00c0-\u024f]+")
_OTHER_WORD = re.compile(r"[\u0370-\u1dff]+")
# Frequent in other Latin-script languages and next to absent from English.
_FOREIGN = frozenset(
    """que les des une est dans pour sur avec qui du au aux und der das nicht ist mit von ein eine auf für zu
    dem por para con una las se y em não uma os della che di sono gli nel het een niet zijn och att är yang
    dan untuk ve bir için się nie""".split()
)


@cache
def english_stop_words() -> frozenset[str]:
    return frozenset(files("matcher.text").joinpath("english_stop_words.txt").read_text("utf-8").split())


def detect_language(title: str, text: str) -> str:
    """`zh`, `en`, `ja`, `ko`, or `und` for any other."""
    sample = _NOISE.sub(" ", f"{title[:_SAMPLE_CHARS]} {text[: 4 * _SAMPLE_CHARS]}")[:_SAMPLE_CHARS].lower()
    words = _LATIN_WORD.findall(sample)
    if not sample.isascii():
        han, kana, hangul = (len(sample) - len(script.sub("", sample)) for script in (_HAN, _KANA, _HANGUL))
        if han + kana + hangul > len(words):
            if hangul > han + kana:
                return "ko"
            return "ja" if kana > 0.15 * han else "zh"
        if len(_OTHER_WORD.findall(sample)) > len(words):
            return UNKNOWN
    foreign = sum(word in _FOREIGN for word in words)
    if foreign >= 3 and foreign > sum(len(word) > 2 and word in english_stop_words() for word in words):
        return UNKNOWN
    return "en"

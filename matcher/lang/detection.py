"""Which language a text is in."""

import re
from functools import cache
from itertools import pairwise
from typing import Any

from matcher.lang import UNKNOWN, language

_ENGLISH_STOP_WORDS = language("en").stop_words
_SAMPLE_CHARS = 1500
_SURE, _LIKELY = 0.7, 0.2
_IN_HAN = ("zh", "ja", "ko")
_OTHER_SCRIPTS = ("ru", "uk", "bg", "el", "ar", "fa", "ur", "he", "hi", "bn", "ta", "th")
_HEADLINE_CHARS = 40
_CLEAR = 0.95
_NOISE = re.compile(r"<[^<>]{1,500}>|https?://\S+|&#?\w+;")
_HAN = re.compile(r"[\u3400-\u9fff]+")
_KANA = re.compile(r"[\u3040-\u30fa]+")
_HANGUL = re.compile(r"[\uac00-\ud7af]+")
_GLOSS = re.compile(r"[a-z] ?\([\u3400-\u9fff]+\)")
_LATIN_WORD = re.compile(r"[A-Za-z\u00c0-\u024f]+")
_OTHER_WORD = re.compile(r"[\u0370-\u1dff]+")
# Frequent in other Latin-script languages and next to absent from English.
_FOREIGN = frozenset(
    """que les des une est dans pour sur avec qui du au aux und der das nicht ist mit von ein eine auf für zu
    dem por para con una las se y em não uma os della che di sono gli nel het een niet zijn och att är yang
    dan untuk ve bir için się nie vor waren wurde sich auch nach bei wird sind aus
    la le el los del di il im den et en de""".split()
)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def detect_language(title: str, text: str, declared: str | None = None) -> str:
    """A two-letter code, or `und`. A statistical model is asked only about what shows signs of a third language.

    What a feed has `declared` counts only where the text is unclear: many leave their program's default in.
    """
    sample = _NOISE.sub(" ", f"{title[:_SAMPLE_CHARS]} {text[: 4 * _SAMPLE_CHARS]}")[:_SAMPLE_CHARS]
    rest, runs = (sample, 0) if sample.isascii() else _HAN.subn(" ", sample)  # of Chinese, little is left to scan
    written = _LATIN_WORD.findall(rest)
    words = [word.lower() for word in written]
    if not sample.isascii():
        han = len(sample) - len(rest) + runs
        kana, hangul = (sum(map(len, script.findall(rest))) for script in (_KANA, _HANGUL))
        # Chinese headlines are full of English names, and English ones gloss a Chinese name in brackets.
        among_names = 2 * han >= len(words) and not any(map(str.islower, written)) and not _GLOSS.search(sample)
        as_declared = declared in _IN_HAN and not _GLOSS.search(sample) and han + kana + hangul > _english(words)
        if han + kana + hangul > len(words) or (han and among_names) or as_declared:
            if hangul > han + kana:
                return "ko"
            return "ja" if kana > 0.15 * han or (declared == "ja" and (kana or _may_be_japanese(sample))) else "zh"
        if len(_OTHER_WORD.findall(sample)) > len(words):
            return _identified(sample, UNKNOWN, declared)
    foreign = sum(
        # A capital follows in Rio de Janeiro and La Liga, but also before any German noun.
        (1 if following.islower() else 0.5) if word.lower() in _FOREIGN else word.islower() and not word.isascii()
        for word, following in pairwise([*written, ""])
    )
    is_third = declared not in (None, "en", *_IN_HAN, *_OTHER_SCRIPTS)
    if not is_third and (foreign < 1 or foreign <= _english(words)):
        return "en"
    return _identified(sample, UNKNOWN if foreign >= 3 else "en", declared if is_third else None)


def _english(words: list[str]) -> int:
    return sum(len(word) > 2 and word in _ENGLISH_STOP_WORDS for word in words)


def _may_be_japanese(sample: str) -> bool:
    """Only a headline goes without kana, and Japanese lacks most simplified characters."""
    han = "".join(_HAN.findall(sample))
    return len(han) <= _HEADLINE_CHARS and han.encode("cp932", "ignore").decode("cp932") == han


def _identified(sample: str, otherwise: str, declared: str | None) -> str:
    code, probability = _identifier().classify(sample.encode(errors="ignore").decode().lower())
    if declared not in (None, "en", *_IN_HAN) and probability < (_SURE if code == "en" else _CLEAR):
        return str(declared)
    return code if probability >= (_SURE if otherwise == "en" else _LIKELY) and len(code) == 2 else otherwise

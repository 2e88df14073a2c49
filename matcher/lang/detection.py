"""Which language a text is in. Scripts and common words settle most texts, and a statistical model the rest."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import pairwise
from typing import Any

from matcher.lang import UNKNOWN, language
from matcher.lang.searching import word_shares

Prior = Mapping[str, float]  # each language's share of a feed or file
NO_PRIOR: Prior = {}
LANGUAGE_FIELD = "newsloom.language"  # carries what a prior decided through Kafka, in the record; it is not stored

_ENGLISH_STOP_WORDS = frozenset(word for word in language("en").stop_words if len(word) > 2)
_SAMPLE_CHARS = 1500
_IN_HAN = ("zh", "ja", "ko")
_HEADLINE_CHARS = 40
_SURELY_ENGLISH = 4  # stop words
_ALL_BUT_A_FEW = 0.9
_CANDIDATES = 4
_WORD_WEIGHT = 0.3  # of the word lists' log likelihood, beside the model's
_UNSEEN_WORD = 1e-7
_UNLISTED = 2.0  # log odds against a language that wordfreq has no list for: little news is written in those
_DECLARED = 5.0  # log odds in favour
_ENGLISH = 0.6  # its share, where there is no prior
_STRANGER = 0.0005  # the least share of a language that the prior does not have
_PRIOR_ITEMS = 200
_NOISE = re.compile(r"<[^<>]{1,500}>|https?://\S+|&#?\w+;")
_HAN = re.compile(r"[\u3400-\u9fff]+")
_FIRST_KANA = "\u3040"  # Hangul syllables come later still
_KANA = re.compile(r"[\u3040-\u30fa]+")
_HANGUL = re.compile(r"[\uac00-\ud7af]+")
_GLOSS = re.compile(r"[a-z] ?\([\u3400-\u9fff]+\)")
_LATIN_WORD = re.compile(r"[A-Za-z\u00c0-\u024f\u1e00-\u1eff]+")
_OTHER_WORD = re.compile(r"[\u0370-\u1dff]+")
# Frequent in other Latin-script languages and next to absent from English.
_FOREIGN = frozenset(
    """que les des une est dans pour sur avec qui du au aux und der das nicht ist mit von ein eine auf für zu
    dem por para con una las se y em não uma os della che di sono gli nel het een niet zijn och att är yang
    dan untuk ve bir için się nie vor waren wurde sich auch nach bei wird sind aus
    la le el los del di il im den et en de""".split()
)


class Neighbours:
    """A sample of the items of one feed or file, spread evenly over it."""

    def __init__(self) -> None:
        self._samples: list[tuple[str, str | None]] = []
        self._seen, self._step = 0, 1

    def add(self, title: str, text: str, declared: str | None = None) -> None:
        if self._seen % self._step == 0:
            self._samples.append((_sample(title, text), declared))
            if len(self._samples) == _PRIOR_ITEMS:
                self._samples, self._step = self._samples[::2], 2 * self._step
        self._seen += 1

    def prior(self) -> Prior:
        if len(self._samples) < 2:
            return NO_PRIOR
        codes = [_plain_language(*each, NO_PRIOR) for each in self._samples]
        if codes.count(None) <= (1 - _ALL_BUT_A_FEW) * len(codes):
            return _shares(codes)
        codes = [_detected(*each, NO_PRIOR) for each in self._samples]
        # Each item is judged again by the others' languages, so that a lone doubtful one starts no language.
        for at, each in enumerate(self._samples):
            codes[at] = _detected(*each, _shares(codes[:at] + codes[at + 1 :]))
        return _shares(codes)


def _shares(codes: list[str | None]) -> Prior:
    counts = Counter(code for code in codes if code not in (None, UNKNOWN))
    return {str(code): count / counts.total() for code, count in counts.items()}


def detect_language(title: str, text: str, declared: str | None = None, prior: Prior = NO_PRIOR) -> str:
    """A two-letter code.

    The `prior` and what a feed has `declared` count only where the text is unclear. Many feeds leave their
    program's default in, so a declared English or Chinese counts for little.
    """
    code = _detected(_sample(title, text), declared, prior)
    return max(prior, key=prior.__getitem__, default=declared or "en") if code == UNKNOWN else code


def language_by_script(title: str, text: str, declared: str | None = None) -> str:
    """Chinese, Japanese, Korean or `und`, from the article alone."""
    sample = _sample(title, text)
    return _in_han(sample, *_latin_words(sample), declared) or UNKNOWN


def _detected(sample: str, declared: str | None, prior: Prior) -> str:
    if code := _plain_language(sample, declared, prior):
        return code
    scores = _scores(sample, declared, prior)
    # The more mixed a file is, the less surprising is one more language.
    stranger = _STRANGER + (1 - max(prior.values(), default=0)) ** 2 / 10
    weights = prior or {"en": _ENGLISH}
    return max(scores, key=lambda code: scores[code] + math.log(weights.get(code, 0) + stranger))


def _sample(title: str, text: str) -> str:
    return _NOISE.sub(" ", f"{title[:_SAMPLE_CHARS]} {text[: 4 * _SAMPLE_CHARS]}")[:_SAMPLE_CHARS]


def _latin_words(sample: str) -> tuple[str, int, list[str]]:
    """The sample without its Han characters, their number, and its Latin words."""
    rest, runs = (sample, 0) if sample.isascii() else _HAN.subn(" ", sample)  # of Chinese, little is left to scan
    return rest, len(sample) - len(rest) + runs, _LATIN_WORD.findall(rest)


def _in_han(sample: str, rest: str, han: int, written: list[str], expected: str | None) -> str | None:
    if not han and (sample.isascii() or max(sample) < _FIRST_KANA):
        return None
    kana, hangul = (sum(map(len, script.findall(rest))) for script in (_KANA, _HANGUL))
    if (characters := han + kana + hangul) <= len(_OTHER_WORD.findall(rest)):
        return None
    # Chinese headlines are full of English names, and English ones gloss a Chinese name in brackets.
    among_names = han and 2 * han >= len(written) and not any(map(str.islower, written))
    if characters <= len(written) and (
        _GLOSS.search(sample) or not (among_names or (expected in _IN_HAN and characters > _english(written)))
    ):
        return None
    if hangul > han + kana:
        return "ko"
    return "ja" if kana > 0.15 * han or (expected == "ja" and (kana or _may_be_japanese(sample))) else "zh"


def _plain_language(sample: str, declared: str | None, prior: Prior) -> str | None:
    """None where the model must be asked, and `und` for a text without words."""
    usual = max(prior, key=prior.__getitem__, default=None)
    rest, han, written = _latin_words(sample)
    if code := _in_han(sample, rest, han, written, usual if usual in _IN_HAN and declared != "ja" else declared):
        return code
    english = _english(written)
    if not sample.isascii() and len(_OTHER_WORD.findall(sample)) > 2 * english:
        return None
    if not written:
        return UNKNOWN
    foreign = _foreign(written)
    if english >= max(_SURELY_ENGLISH, 2 * foreign, len(written) / 8):
        return "en"
    expects_another = sum(share for code, share in prior.items() if code not in ("en", *_IN_HAN)) > 1 - _ALL_BUT_A_FEW
    if expects_another or declared not in (None, "en", *_IN_HAN) or foreign > max(english, 0.5):
        return None
    if not foreign and english >= max(2, len(written) / 5):
        return "en"
    known = word_shares("en")
    unknown = [word for word in written if len(word) > 2 and word.lower() not in known]
    doubt = sum((3 if english else 6) if word.islower() else 1 for word in unknown) + 4 * foreign
    evidence = sum(len(word) > 2 for word in written) - len(unknown) + english
    return "en" if doubt <= evidence + (3 if prior.get("en", 0) > _ALL_BUT_A_FEW else 0) else None


def _english(written: list[str]) -> int:
    return sum(map(_ENGLISH_STOP_WORDS.__contains__, map(str.lower, written)))


def _foreign(written: list[str]) -> float:
    if (joined := " ".join(written)).isascii() and _FOREIGN.isdisjoint(joined.lower().split()):
        return 0  # as in most English, which need not be read word by word
    return sum(
        # A capital follows in Rio de Janeiro and La Liga, but also before any German noun.
        (1 if following.islower() else 0.5) if word.lower() in _FOREIGN else word.islower() and not word.isascii()
        for word, following in pairwise([*written, ""])
    )


def _may_be_japanese(sample: str) -> bool:
    """Only a headline goes without kana, and Japanese lacks most simplified characters."""
    han = "".join(_HAN.findall(sample))
    return len(han) <= _HEADLINE_CHARS and han.encode("cp932", "ignore").decode("cp932") == han


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _scores(sample: str, declared: str | None, prior: Prior) -> dict[str, float]:
    """Log likelihoods of the likely languages. Word lists decide between those that the model finds close."""
    plain = sample.encode(errors="ignore").decode().lower()
    ranked = {code: chance for code, chance in _identifier().rank(plain) if len(code) == 2 and code not in _IN_HAN}
    best = next(iter(ranked.values()))
    close = [code for code in list(ranked)[:_CANDIDATES] if ranked[code] > best / 1000]
    expected = [code for code in (declared or "en", "en", *prior) if code in ranked and ranked[code] > best / 1e6]
    scores = {code: math.log(ranked[code] + 1e-30) for code in (*close, *expected)} or {UNKNOWN: 0.0}
    if len(scores) == 1:
        return scores
    words = _OTHER_WORD.findall(plain.casefold())[:40] or _LATIN_WORD.findall(plain.casefold())[:40]
    by_words = {
        code: _WORD_WEIGHT * sum(math.log(known.get(word, _UNSEEN_WORD)) for word in words)
        for code in scores
        if (known := word_shares(code))
    }
    unlisted = max(by_words.values(), default=0) - _UNLISTED
    return {
        code: score + by_words.get(code, unlisted) + _DECLARED * (code == declared != "en")
        for code, score in scores.items()
    }

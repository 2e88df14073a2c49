"""A name's consonants, in classes that survive transliteration: Zelensky and 泽连斯基 are both SLNSK."""

import re
from functools import lru_cache
from itertools import product

from rapidfuzz.distance import Indel

_SPELT = re.compile(r"ph|[cstz]h|t[sz]|c(?=[eiy])|ng(?![aeiou])|m(?=[bp])|x")
_READ = {"ph": "f", "th": "s", "ng": "n", "m": "n", "x": "ks"}
_CLASSES = str.maketrans("bpdtgkqcszjfvlrmn", "PPTTKKKKSSSFFLLMN")
_NOT_CONSONANT = re.compile(r"[^A-Z]|([A-Z])(?=h?\1)")
_PINYIN = re.compile(r"^(?:[zcs]h|[cqxr])|ng$")
_SILENT_R = re.compile(r"r(?![aeiouy])")
_ALIKE = 0.85
_REMEMBERED = 20_000


@lru_cache(_REMEMBERED)
def sound_of(latin: str) -> str:
    spelt = _SPELT.sub(lambda match: _READ.get(match[0], "s"), latin.lower())
    return _NOT_CONSONANT.sub("", spelt.translate(_CLASSES))


@lru_cache(_REMEMBERED)
def sounds_of(pinyin: tuple[str, ...]) -> tuple[str, str]:
    """Two readings, since pinyin's j stands for both k and j, and its w for both v and w."""
    plain = "a".join(_PINYIN.sub(lambda match: "n" if match[0] == "ng" else "s", each) for each in pinyin)
    return sound_of(plain.replace("j", "k").replace("w", "v")), sound_of(plain)


def sound_alike(pinyin: tuple[str, ...], latin: str) -> bool:
    """True of a Chinese name and its pinyin, and of a foreign name and its transliteration."""
    if len(pinyin) > 1 and "".join(pinyin) == latin.lower().replace(" ", "").replace("'", ""):
        return True
    readings = sound_of(latin), sound_of(_SILENT_R.sub("", latin.lower()).replace("w", "v"))
    pairs = product(sounds_of(pinyin), readings)
    return any(len(own) > 2 and Indel.normalized_similarity(own, other) >= _ALIKE for own, other in pairs)


def opening(sound: str) -> int:
    """Its first two classes, as a number above 0: enough to tell Joe from Jill and Hunter."""
    return 1 + int.from_bytes(sound[:2].encode())

"""A name's consonants, in classes that survive transliteration: Zelensky and 泽连斯基 are both SLNSK."""

import re
from functools import lru_cache
from itertools import product

from anyascii import anyascii
from rapidfuzz.distance import Indel

_SPELT = re.compile(r"ph|[cstz]h|t[sz]|c(?=[eiy])|ng(?![aeiou])|m(?=[bp])|x")
_READ = {"ph": "f", "th": "s", "ng": "n", "m": "n", "x": "ks"}
_CLASSES = str.maketrans("bpdtgkqcszjfvlrmn", "PPTTKKKKSSSFFLLMN")
_NOT_CONSONANT = re.compile(r"[^A-Z]|([A-Z])(?=h?\1)")
_PINYIN = re.compile(r"^(?:[zcs]h|[cqxr])|ng$")
_SILENT_R = re.compile(r"r(?![aeiouy])")
_ALIKE = 0.85
_REMEMBERED = 20_000

# How languages in the Latin alphabet, and romanisations of others, write the same sounds. They are applied in order.
_RESPELLINGS = [
    (re.compile(spelt), sound)
    for spelt, sound in (
        ("[^a-z0-9]", ""),
        ("ph", "f"),
        ("th", "t"),
        ("kh", "h"),
        ("ch(?=[rl])|ck|qu?", "k"),
        ("(?<=[^aeioud])j|(?<=[aeiou])j(?![aeiou])|y", "i"),
        ("shch|sch|t?ch|sh|[sc]z|t[sz]|c(?=[ei])|(?<=i)c$", "s"),
        ("d?zh|d[jz]|j", "z"),
        ("^x(?=[iu])", "s"),
        ("x", "ks"),
        ("c", "k"),
        ("w", "v"),
        ("ou|oo", "u"),
        ("ie(?=.)", "e"),
        (r"([a-z])\1", r"\1"),
    )
]
_AFTER_VOWEL = re.compile("(?<=[aeiou])[lr](?![aeiou])")
_SYLLABLE = re.compile("([^aeiou]*)(.*?)(ng?)?")
# Syllables that may stand for a consonant alone, and what each initial and each final may stand for.
_CONSONANTAL = frozenset("bu pu fu mu de te ke ge he si ci zi shi qi xi zhi ji lu le".split())
_INITIALS = {"l": "[lr]", "f": "[fv]", "w": "[vu]?", "y": "i?", "r": "z", "z": "[sz]", "j": "[gkz]"}
_INITIALS |= {"c": "s", "s": "[sz]", "q": "[ks]", "x": "[hs]", "n": "(?:n|(?<=n))", "g": "gu?"}
_FINALS = {"ai": "aei", "ei": "aei", "ia": "ae", "uo": "o", "a": "au", "e": "aeo", "i": "ei", "o": "ou", "u": "u"}
_NASAL_FINALS = {"a": "aou", "e": "aeiou", "u": "eou", "ia": "ae", "i": "ei"}


@lru_cache(_REMEMBERED)
def phonetic(word: str, *, whole: bool = False) -> str:
    """A word of any alphabet, with one Latin letter for each sound: Prigozhin, Prigożyn and Пригожин are prigozin.

    Unless it is wanted whole, it loses its last vowels, in which languages and cases differ most.
    """
    spelt = anyascii(word).lower()
    for pattern, sound in _RESPELLINGS:
        spelt = pattern.sub(sound, spelt)
    return spelt if whole else spelt.rstrip("aeiou") or spelt


def spelt_by_sound(pinyin: tuple[str, ...]) -> str:
    """As `phonetic`, for a foreign name in ideographs."""
    plain = (_PINYIN.sub(lambda match: "n" if match[0] == "ng" else "s", each) for each in pinyin)
    return phonetic("".join(plain).replace("j", "k").replace("er", "el"))


@lru_cache(_REMEMBERED)
def consonants_heard(spelt: str) -> str:
    """Of a `phonetic` spelling. An l or an r that ends a syllable is left out, since transliterations often drop it."""
    return sound_of(_AFTER_VOWEL.sub("", spelt))


def follows_syllables(pinyin: tuple[str, ...], spelt: str) -> bool:
    """Whether a whole `phonetic` spelling has the sounds that these syllables stand for, and no others."""
    pattern = ""
    for syllable in pinyin:
        initial, final, nasal = _SYLLABLE.fullmatch(syllable).groups()  # type: ignore[union-attr]
        if syllable == "ye":
            pattern += "i?e"
            continue
        if syllable == "er":
            pattern += "e?[lr]?"
            continue
        optional = syllable in _CONSONANTAL and len(pinyin) > 2
        finals = _NASAL_FINALS if nasal and final in _NASAL_FINALS else _FINALS
        vowel = f"i?[{finals.get(final[:2]) or finals.get(final[:1], 'u')}]{'[aeiou]?' * (len(final) > 1)}"
        pattern += f"{_INITIALS.get(initial[:1], initial)}(?:{vowel}){'?' * optional}"
        pattern += "[nm]g?" if nasal else "(?:[hlr](?![aeiou]))?"
    return bool(re.fullmatch(f"{pattern}e?", spelt))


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
    latin = anyascii(latin)
    readings = sound_of(latin), sound_of(_SILENT_R.sub("", latin.lower()).replace("w", "v"))
    pairs = product(sounds_of(pinyin), readings)
    return any(len(own) > 2 and Indel.normalized_similarity(own, other) >= _ALIKE for own, other in pairs)


def opening(sound: str) -> int:
    """Its first two classes, as a number above 0: enough to tell Joe from Jill and Hunter."""
    return 1 + int.from_bytes(sound[:2].encode())

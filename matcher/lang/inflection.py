"""The endings that names take, in the languages that decline them, and the article that some may lose."""

import re
from collections.abc import Iterator
from functools import lru_cache

# In folded text. Those of the nominative come first, and `from>to` also undoes a change in the stem.
_CZECH = "ek>k a o y i e u em ovi ove ou eho emu ym ho mu om ej"
_NORDIC = "s"
_SOUTH_SLAVIC = "a o i e u om em og oj"
_ENDINGS = {
    "pl": "ek>k a o i y e u em owi ego emu im ym ej om ach ami dzie>d cie>t sce>sk rze>r",
    "ru": "ь й ий ый ая а я о ы и е у ю ом ем ым им ой ей ого его ому ему ую ах ях ами",
    "uk": "ь й ий а я о и і ї е у ю ом ем им ою ею ого ому ій ої ові еві",
    "be": "і ы а я о ь й е у ю ам ем ым ім ай яй ага аму",
    "cs": _CZECH,
    "sk": _CZECH,
    "sl": _SOUTH_SLAVIC,
    "hr": _SOUTH_SLAVIC,
    "bs": _SOUTH_SLAVIC,
    "sr": f"{_SOUTH_SLAVIC} а о и е у ом ем ог ој",
    "lt": "as is ys us a e o i u os es oje eje",
    "lv": "s is a e i u as es am im",
    "fi": "nen>s a e i o u n ssa sta lla lta lle",
    "et": "a e i u le lt ga st",
    "hu": "a e t nak nek ban ben val vel rol tol hoz hez",
    "el": "ς ος ης ας α η ο ου ός ής άς ά ή ό ού",
    "ro": "a e i ului",
    "is": "ur a i s ar",
    "de": _NORDIC,
    "sv": _NORDIC,
    "da": _NORDIC,
    "no": _NORDIC,
    "nb": _NORDIC,
    "nn": _NORDIC,
}
_TABLES = {
    code: {each.partition(">")[0]: (each.partition(">")[2], rank) for rank, each in enumerate(endings.split(), 1)}
    for code, endings in _ENDINGS.items()
}
_SHORTEST_STEM, _LONGEST_ENDING = 3, 4
_ARABIC_ARTICLE = re.compile(r"\b(?:al|el|аль|эль)-(?=\w{3})", re.I)


@lru_cache(1024)
def declining(languages: str) -> str:
    """The first of these codes, which spaces separate, whose language declines names. Empty if there is none."""
    return next((code for code in languages.split() if code in _TABLES), "")


@lru_cache(2**16)
def stem_of(word: str, code: str) -> tuple[str, int]:
    """In lower case, with a rank that is least for the nominative.

    Endings are taken off until none is left, since a nominative may itself end like an inflected form.
    """
    stem, table = word.lower(), {} if word.isupper() else _TABLES.get(code, {})
    for size in range(min(_LONGEST_ENDING, len(stem) - 1), 0, -1):
        if (found := table.get(stem[-size:])) and len(shorter := stem[:-size] + found[0]) >= _SHORTEST_STEM:
            rest, rank = stem_of(shorter, code)
            return rest, rank + found[1]
    return stem, 0


def stems_of(name: str, code: str) -> tuple[str, ...]:
    return tuple(stem_of(word, code)[0] for word in name.replace("-", " ").split())


def without_article(name: str) -> str:
    """Outlets write an Arabic name with its article or without: al-Assad and Assad."""
    return _ARABIC_ARTICLE.sub("", name)


def forms_of(word: str) -> Iterator[tuple[str, str]]:
    """What a word may become in each language that declines names, with that language's code."""
    for code, table in _TABLES.items():
        stem, _ = stem_of(word, code)
        yield from ((stem.removesuffix(kept) + end, code) for end, (kept, _) in table.items() if stem.endswith(kept))

"""Which names of one sound are the same: inflected forms, transliterations and near spellings."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from matcher.entities import gazetteer as g
from matcher.entities.mentions import PERSON, PLACE, key_of, spelling_id
from matcher.entities.sounds import consonants_heard, follows_syllables, phonetic, spelt_by_sound
from matcher.lang.inflection import declining, stems_of, without_article
from matcher.lang.zh.names import FOREIGN

_VARIANT_LETTERS, _VARIANT_IDEOGRAPHS = 7, 4  # shorter names that differ by one are different: Iran, Iraq; 山东, 山西
_DISTINCTIVE = 5  # letters; shorter names sound alike by chance
_ALIKE, _RELATED = 0.75, 0.65
_COMPARED = 20  # each name is compared with this many of the commonest, so that the work stays bounded
_VOWELS = re.compile("[aeiou]+")


class Name(NamedTuple):
    text: str
    languages: str  # codes, separated by spaces
    kind: int


class _Form(NamedTuple):
    words: tuple[str, ...]  # in lower case
    stems: tuple[str, ...]
    heard: tuple[str, ...]  # each stem in Latin letters, one for each sound
    script: int
    pinyin: tuple[str, ...]  # of the last word, if it is in ideographs


_LATIN, _OTHER_ALPHABET, _IDEOGRAPHS = range(3)


class Variants:
    def __init__(self, gazetteer: g.Gazetteer) -> None:
        self._gazetteer = gazetteer
        self._form = lru_cache(2**15)(self._read)

    def sound(self, name: Name) -> int | None:
        """A key that a name shares with all its variants, and with few other names."""
        if not (heard := self._form(name.text, name.languages).heard):
            return None
        return spelling_id(
            f"{len(heard)}{consonants_heard(heard[0])[:1] * (len(heard) > 1)}·{consonants_heard(heard[-1])}"
        )

    def heads(self, names: Sequence[Name]) -> list[int]:
        """Of names with one sound, the commonest first: for each, the position of its commonest variant."""
        forms = [self._form(each.text, each.languages) for each in names]
        heads = list(range(len(names)))
        paired: set[int] = set()  # many names in ideographs sound alike, so each has one partner at most
        for at, (name, form) in enumerate(zip(names, forms, strict=True)):
            for before in range(min(at, _COMPARED)):
                other, its = names[before], forms[before]
                if heads[at] == heads[before]:
                    continue
                if form.words == its.words:  # one has an article that the other lacks
                    same = True
                elif {name.kind, other.kind} == {PERSON, PLACE}:
                    continue
                elif (form.script == _IDEOGRAPHS) == (its.script == _IDEOGRAPHS):
                    same = self._are_near(name, form, other, its) or _are_forms(name, form, other, its)
                elif same := paired.isdisjoint((heads[at], heads[before])) and _is_read_as(name, form, other, its):
                    paired.add(min(heads[at], heads[before]))
                if same:
                    first, second = sorted((heads[at], heads[before]))
                    heads = [first if each == second else each for each in heads]
        return heads

    def _read(self, text: str, languages: str) -> _Form:
        text = without_article(text)
        words = tuple(key_of(text).replace("·", " ").split())
        if max(text) < chr(g.FIRST_IDEOGRAPH):
            stems = stems_of(text.replace(".", ""), declining(languages))
            heard = tuple(phonetic(each) for each in stems)
            return _Form(words, stems, heard * all(heard), _LATIN if max(text) < "\u0370" else _OTHER_ALPHABET, ())
        is_foreign = "·" in text or FOREIGN.issuperset(text)
        is_native = 1 < len(text) < _VARIANT_IDEOGRAPHS and self._gazetteer[text[0]].flags & g.SURNAME
        readings = [self._gazetteer.pinyin(word) for word in words] if is_foreign or is_native else []
        if not readings or sum(map(len, readings)) != sum(map(len, words)):
            return _Form(words, words, (), _IDEOGRAPHS, ())
        last = readings[-1]
        heard = tuple(map(spelt_by_sound, readings)) if is_foreign else (phonetic(last[0]), phonetic("".join(last[1:])))
        return _Form(words, words, heard, _IDEOGRAPHS, last)

    def _are_near(self, name: Name, form: _Form, other: Name, its: _Form) -> bool:
        """The Levenshtein step: people with the same given name, and one or two letters' difference."""
        own, others = form.words[-1], its.words[-1]
        shortest = _VARIANT_IDEOGRAPHS if form.script == _IDEOGRAPHS else _VARIANT_LETTERS
        if (
            max(name.kind, other.kind) > PERSON
            or form.words[:-1] != its.words[:-1]
            or min(len(own), len(others)) < shortest
        ):
            return False
        allowed = 2 if len(own) > _VARIANT_LETTERS and own.isascii() and not declining(name.languages) else 1
        if Levenshtein.distance(own, others) > allowed or f"{own}s" == others or f"{others}s" == own:
            return False
        if form.script != _IDEOGRAPHS and form.heard[-1][0] != its.heard[-1][0]:
            return False  # Feinstein and Weinstein
        entries = self._gazetteer[own], self._gazetteer[others]
        return all(each.kind <= PERSON for each in entries) and not all(each.flags & g.PROPER for each in entries)


def _are_forms(name: Name, form: _Form, other: Name, its: _Form) -> bool:
    """Inflected forms in one language, or one name as two languages or alphabets write it."""
    if form.script == _IDEOGRAPHS:
        return False
    if form.script == its.script and name.languages == other.languages:
        return form.stems == its.stems and bool(declining(name.languages))
    shared = set(name.languages.split()) & set(other.languages.split())
    if form.script == its.script:
        if declining(" ".join(shared)):
            return form.stems == its.stems
        if shared:
            return False
    own, others = " ".join(form.heard), " ".join(its.heard)
    if form.stems == its.words or form.words == its.stems:
        return min(len("".join(each.stems)) for each in (form, its)) >= _DISTINCTIVE - 1
    if len(form.heard) > 1:
        return own == others or (form.script != its.script and Levenshtein.normalized_similarity(own, others) >= _ALIKE)
    whole, its_whole = (phonetic(each.words[0], whole=True).removesuffix("e") for each in (form, its))
    length = min(len(whole), len(its_whole))
    if form.script == its.script:
        return whole == its_whole and length >= _DISTINCTIVE
    if (
        whole == its_whole
        or (own == its_whole and form.stems != form.words)
        or (others == whole and its.stems != its.words)
    ):
        return length >= _DISTINCTIVE - 1
    shortest = min(len(own), len(others))
    if own == others:
        return shortest > _DISTINCTIVE
    return (
        shortest >= _VARIANT_LETTERS
        and _VOWELS.sub("", own) == _VOWELS.sub("", others)
        and Levenshtein.distance(own, others) < 2
    )


def _is_read_as(name: Name, form: _Form, other: Name, its: _Form) -> bool:
    """One is in ideographs. The other is its pinyin, or the foreign name whose syllables it follows."""
    if its.script == _IDEOGRAPHS:
        name, form, other, its = other, its, name, form
    if len(form.heard) > len(form.words):
        return name.kind == PERSON and other.kind <= PERSON and "".join(form.pinyin) == "".join(its.words)
    if (
        not FOREIGN.issuperset(name.text)
        or other.text[:2].isupper()
        or (name.kind and other.kind not in (0, name.kind))
    ):
        return False
    # The shorter a name, the more surely each side must be a person.
    people = (name.kind == PERSON) + (other.kind == PERSON)
    if len(name.text) + people < _VARIANT_IDEOGRAPHS or (len(name.text) < _VARIANT_IDEOGRAPHS and not other.kind):
        return False
    return follows_syllables(form.pinyin, phonetic(its.words[-1], whole=True))


def transliterated(name: Name, latin: Name) -> bool:
    """Whether a name in another alphabet may be this one. It is a loose test, for the names of linked stories."""
    if not max(latin.text) < "\u0370" <= max(name.text) < chr(g.FIRST_IDEOGRAPH):
        return False
    own, others = stems_of(name.text, declining(name.languages)), stems_of(latin.text, declining(latin.languages))
    if len(own) != len(others) or name.text.isupper() != latin.text.isupper():
        return False
    pairs = [(phonetic(a), phonetic(b)) for a, b in zip(own, others, strict=True)]
    return all(len(a) > 2 and Indel.normalized_similarity(a, b) >= _RELATED for a, b in pairs)

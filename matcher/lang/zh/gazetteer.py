"""Builds the gazetteer from CC-CEDICT's names, jieba's word list and a short list of our own."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from importlib.resources import files

import numpy as np
import Stemmer

from matcher.arrays import Array
from matcher.entities import gazetteer as g
from matcher.entities.mentions import KINDS, NO_VOTE, ORGANISATION, PERSON, PLACE, key_of, spelling_id
from matcher.entities.sounds import opening, sound_of
from matcher.lang.en.names import NOT_ENTITIES, ORGANISATIONS, PLACES
from matcher.lang.zh.cedict import Headword, read_cedict
from matcher.lang.zh.names import FOREIGN
from matcher.lang.zh.regional import MAINLAND
from matcher.text.normalise import plain
from matcher.text.tokens import term_hash

_NAME = r"[A-Z][\w'.&-]*(?: (?:(?:of|the|and|for|de|bin|von|van) )*[A-Z][\w'.&-]*)*"
_HEAD = re.compile(rf"(?:the )?({_NAME})(?![\w'])", re.A)
_LIES_IN = re.compile(
    rf"(?:capital(?: city)? of|(?:city|town|state|province|region|port) (?:in|of)) (?:the )?({_NAME})"
)
_LIFE = re.compile(r"[^(,]*\((?:c\. ?)?(\d{3,4})(?: BC)?-|[^(,]*\(name\)")
_WORDS = {
    ORGANISATION: "company|corporation|brand|manufacturer|maker|group|party|agency|bank|university|organization|club"
    "|airline|newspaper|network|website|app|platform|retailer|chain|team|ministry|firm|conglomerate|broadcaster",
    PLACE: "city|county|province|district|capital|town|township|prefecture|municipality|island|islands|river|country"
    "|state|region|territory|lake|republic|peninsula|mountain|port|area",
    -1: "festival|language|ethnic|dynasty|novel|holiday|religion|games|prize|award|character|people"
    "|day|film|war|system",
}
_KIND_WORDS = re.compile("|".join(rf"\b({words})\b" for words in _WORDS.values()), re.I)
_GOES_ON = re.compile(
    r", [A-Z][a-z]+ and [A-Z]"
    rf"| (?!(?:or|in|on|at|near|sub\w+|prefect\w+|autonomous|county-level|{_WORDS[PLACE]})\b)[a-z]"
)
_COMPANY_END = re.compile(r"(?: (?:Inc|Corp|Co|Ltd|Corporation|Company|Group|Holdings|Limited)\.?)+$")
_ADJECTIVE_ENDS = ("n", "an", "ian", "i", "ese")
_LIVING_MEMORY = 1920
_USUAL_SURNAME = 25  # in this many of jieba's names


class _Builder:
    def __init__(self, headwords: Sequence[Headword]) -> None:
        self.flags: dict[str, int] = defaultdict(int)
        self.same_as: dict[str, str] = {}
        self.bearers: dict[str, int] = {}
        self._headwords = headwords
        self._surnames: dict[str, str] = {}  # of the people who are listed only under their full names
        rows = (line.split() for line in files("jieba").joinpath("dict.txt").read_text("utf-8").splitlines())
        self._jieba = {word: (int(count), tag) for word, count, tag in rows}
        self._glosses = plain("\n".join(sense for each in headwords for sense in each.senses), "en")
        self._places = Counter(_LIES_IN.findall(self._glosses))

    def add_words(self) -> None:
        stem = Stemmer.Stemmer("english").stemWord
        lower = Counter(re.findall(r"(?<![\w\[-])[a-z]{2,}\b", self._glosses))
        capitals = Counter(re.findall(r"\b[A-Z][a-z]+\b", self._glosses))
        for word, count in lower.items():
            if 5 * count > capitals[word.capitalize()]:
                self.flags[g.STEM + stem(word)] |= g.COMMON
        bearers = Counter(word[0] for word, (_, tag) in self._jieba.items() if tag == "nr" and len(word) == 3)
        for each in self._headwords:
            if not each.is_proper and len(each.word) > 1 and not each.word.isascii():
                self.flags[each.word] |= g.COMMON
            elif each.senses[0].startswith("surname ") and len(each.word) == 1:
                self.flags[each.word] |= g.SURNAME * (bearers[each.word] >= _USUAL_SURNAME)
                self.flags[each.syllables[0]] |= g.SURNAME

    def add_names(self) -> None:
        """The commonest first, since of two that are written alike in English only one can have that spelling."""
        proper = [each for each in self._headwords if each.is_proper and len(each.word) > 1]
        proper.sort(key=lambda each: -self._jieba.get(each.word, (0,))[0])
        romanised: dict[str, str] = {}
        for each in proper:
            if not each.word.isascii() and not self.flags[each.word] & g.PROPER and not each.refers_to:
                self._add_name(each, romanised)
        for each in proper:
            target = each.refers_to
            if target and not self.flags[each.word] & g.PROPER and self.flags.get(target, 0) & g.PROPER:
                self.flags[each.word] |= self.flags[target] & ~g.COMMON
                self.same_as[each.word] = self.same_as.get(target, target)
        for word, surname in self._surnames.items():
            if len(word) > 2 and not self.flags[word]:
                self._declare(PERSON, surname, word)

    def _add_name(self, headword: Headword, romanised: dict[str, str]) -> None:
        word, senses = headword.word, [plain(sense, "en") for sense in headword.senses]
        sense = next((each for each in senses if "(name)" not in each), senses[0])
        for given in re.findall(r"^([A-Z][a-z]+) \(name\)", "\n".join(senses), re.M):
            self.flags[key_of(given)] |= g.GIVEN_NAME if len(senses) == 1 or "(name)" in sense else 0
        head = _HEAD.match(sense)
        kind = self._kind(word, sense, head[1] if head else "")
        if kind < 0 or not head or head[1].rpartition(" ")[2] in NOT_ENTITIES:
            self.flags[word] |= g.NOT_AN_ENTITY
            return
        if _GOES_ON.match(sense, head.end()):  # "US army", "Hong Kong shares": the capitals are not its name
            said = re.match(rf"(?: [\w-]+){{0,2}} (?:{_WORDS[ORGANISATION]})\b", sense[head.end() :])
            self.flags[word] |= g.PROPER | ORGANISATION if said else g.NOT_AN_ENTITY
            return
        name, life = head[1], _LIFE.match(sense)
        is_pinyin = key_of(name).replace(" ", "").replace("'", "").startswith("".join(headword.syllables[:2]))
        self.flags[word] |= g.PROPER | kind
        if (len(word) > 2 and FOREIGN.issuperset(word)) or self._places[name] > 2:
            self.flags[word] &= ~g.COMMON  # 特斯拉 is also a unit
        if kind == PERSON and " " in name:
            self.flags[key_of(name)] |= g.PROPER | PERSON
            given, *_, surname = name.split(" ")
            if not is_pinyin and not self.flags.get(key_of(given), 0) & g.SURNAME and len(given) > 2:
                modern = life and life[1] and int(life[1]) > 1800
                self.flags[key_of(given)] |= g.GIVEN_NAME if modern and given.isalpha() else 0
                if "·" in word and life and life[1] and int(life[1]) > _LIVING_MEMORY:
                    self._surnames.setdefault(word.rpartition("·")[2], key_of(surname))
                elif "·" not in word:
                    name = surname
                    if life and life[1] and int(life[1]) > _LIVING_MEMORY:
                        self.bearers[word] = self.bearers[key_of(name)] = opening(sound_of(given))
        elif kind == ORGANISATION:
            name = _COMPANY_END.sub("", name)
        elif kind == PLACE and is_pinyin:
            name = re.sub(r" (?:Province|City|County|District)$", "", name)
        key = key_of(name)
        if kind == PLACE and self.flags.get(key, 0) & g.SURNAME:
            return  # Xi is seldom Xi County
        if is_pinyin and romanised.setdefault(key, word)[:2] != word[:2]:
            return
        self.same_as[word] = key
        ordinary = self.flags.get(g.STEM + Stemmer.Stemmer("english").stemWord(key), 0) & g.COMMON
        obscure = is_pinyin and kind == PLACE and (self._jieba.get(word, (0,))[0] < 100 or len(key) < 4)
        if not self.flags[key] & (g.PROPER | g.SURNAME) and not (ordinary and not name.isupper()) and not obscure:
            self.flags[key] |= g.PROPER | kind
        initials = "".join(re.findall(r"\b[A-Z]", name))
        abbreviated = kind == ORGANISATION and len(initials) > 2 and re.search(rf"\b{initials}\b", " ".join(senses))
        if abbreviated and not self.flags[key_of(initials)] & g.PROPER:
            self._declare(kind, key, key_of(initials))

    def _kind(self, word: str, sense: str, head: str) -> int:
        """Negative for what is neither person, organisation nor place."""
        last = head.partition(" of ")[0].rpartition(" ")[2].rstrip(".")
        if self._places[head] > 1:
            return PLACE
        if _LIFE.match(sense) and not re.search(r"\b(?:dynasty|wars?|period)\b", sense.partition("(")[0], re.I):
            return PERSON
        if last in ORGANISATIONS or last in PLACES:
            return ORGANISATION if last in ORGANISATIONS else PLACE
        if said := _KIND_WORDS.search(sense):
            return list(_WORDS)[(said.lastindex or 1) - 1]
        tag = self._jieba.get(word, (0, ""))[1]
        return PLACE if tag == "ns" or self._places[head] else ORGANISATION if tag == "nt" else NO_VOTE

    def add_demonyms(self) -> None:
        written = set(map(str.lower, re.findall(r"\b[A-Z][a-z]+\b", self._glosses)))
        for place in [key_of(name) for name, count in self._places.items() if count and len(name) > 3]:
            stems = {place, place.rstrip("aeoy")} if self.flags.get(place, 0) & 3 == PLACE else ()
            for adjective in {stem + end for stem in stems for end in _ADJECTIVE_ENDS} & written:
                if self.flags[adjective] & 3 != PERSON and not self._is_listed(adjective):
                    self._declare(PLACE | g.DEMONYM, place, adjective)
                    self._declare(PLACE | g.DEMONYM, place, f"{adjective}s")

    def add_usual_names(self) -> None:
        for line in files("matcher.lang.zh").joinpath("usual_names.txt").read_text("utf-8").splitlines():
            kind, *names = line.split(", ")
            for name in () if line.startswith("#") else names:
                if kind == "none":
                    self.flags[key_of(name)] = g.NOT_AN_ENTITY
                else:
                    vote = 1 + [*map(str, KINDS)].index(kind)
                    self._declare(vote | g.DEMONYM * name.startswith("~"), key_of(names[0]), key_of(name.lstrip("~")))

    def add_regional_spellings(self) -> None:
        for regional, mainland in MAINLAND.items():
            if not (flags := self.flags[mainland]) & (g.COMMON | g.NOT_AN_ENTITY) and (
                flags or FOREIGN.issuperset(mainland)
            ):
                self.flags[mainland] |= g.PROPER
                self._declare(flags, self.same_as.get(mainland, mainland), regional)

    def _is_listed(self, key: str) -> bool:
        return bool(self.flags[key] & g.GIVEN_NAME or self._places[key.capitalize()] > 2 or key in self.same_as)

    def _declare(self, flags: int, usual: str, key: str) -> None:
        self.flags[key], self.same_as[key] = g.PROPER | flags, usual

    def add_shortcuts(self) -> None:
        """So that each spelling names the usual one itself, and not by way of a third."""
        self.same_as = {key: self.same_as.get(usual, usual) for key, usual in self.same_as.items()}


def _readings(headwords: Sequence[Headword]) -> dict[str, str]:
    """Each character's commonest reading; one in a name counts for more."""
    heard: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for each in headwords:
        if len(each.word) == len(each.pinyin):
            weight = 20 if each.is_proper else 1
            for char, syllable in zip(each.word, each.syllables, strict=True):
                heard[char][syllable] += weight
    return {char: max(counts, key=counts.__getitem__) for char, counts in heard.items()}


def build_gazetteer() -> tuple[dict[str, Array], list[str]]:
    """The arguments of a Gazetteer."""
    headwords = read_cedict()
    builder = _Builder(headwords)
    builder.add_words()
    builder.add_names()
    builder.add_demonyms()
    builder.add_usual_names()
    builder.add_regional_spellings()
    builder.add_shortcuts()
    by_id = {spelling_id(key): key for key, flags in builder.flags.items() if flags}
    ids = sorted(by_id)
    keys = [by_id[each] for each in ids]
    usual = (builder.same_as.get(key, key) for key in keys)
    readings = _readings(headwords)
    syllables = {each: at for at, each in enumerate(sorted({"", *readings.values()}))}
    chars = map(chr, range(g.FIRST_IDEOGRAPH, g.FIRST_IDEOGRAPH + g.IDEOGRAPHS))
    chinese = [key for key in keys if builder.flags[key] & g.PROPER and not key.isascii()]
    arrays: dict[str, Array] = {
        "ids": np.array(ids, np.int64),
        "flags": np.array([builder.flags[key] for key in keys], np.uint8),
        "same_as": np.array([0 if a == b else spelling_id(b) for a, b in zip(keys, usual, strict=True)], np.int64),
        "bearer": np.array([builder.bearers.get(key, 0) for key in keys], np.uint16),
        "readings": np.array([syllables[readings.get(char, "")] for char in chars], np.uint16),
        "terms": np.array(sorted(map(term_hash, chinese)), np.uint32),
    }
    return arrays, list(syllables)

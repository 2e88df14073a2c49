"""Names in any language that has capitals: runs of capitalised words, with the places that Babel knows in it."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

import regex
from anyascii import anyascii
from babel import Locale, UnknownLocaleError

from matcher.entities import gazetteer as g
from matcher.entities.finder import Finder
from matcher.entities.mentions import CUE, NO_VOTE, ORGANISATION, PERSON, PLACE, Mention, Tally
from matcher.lang import DEFAULT
from matcher.lang.en.names import NOT_ENTITIES, ORGANISATIONS, TITLES
from matcher.lang.inflection import stem_of, stems_of
from matcher.lang.searching import word_shares
from matcher.lang.words import CAPITALISES_NOUNS
from matcher.text.normalise import fold
from matcher.text.tokens import Tokenised

_CHARS_READ = 1200
_WORD = r"(?:[ae]l-|\p{Lu}'(?<=O'|\p{Cyrillic}'))?\p{Lu}[\p{LC}\d&]+(?:-\p{Lu}\p{LC}*)*"
_RUN = regex.compile(rf"(?<![\p{{LC}}\d@#]){_WORD}(?: (?:v[ao]n |bin )?{_WORD})*")
_OPENS = regex.compile(r"(?<=(?:^|[\n.!?:|…]| [-–—/])[^\w,]*(?:\p{Lu}')?|: [\"«„“] ?)")
_QUOTED = regex.compile(r"(?<=«)\w+(?: \w+)?»")
_OTHER_ALPHABET = regex.compile(r"(?<=[\p{Cyrillic}\p{Greek}] )")
_LOCATIVES = (" in ", " w ", " we ", " в ", " во ", " v ", " ve ", " u ", " em ")
# Shares of all words. A word that opens a sentence is taken for a name only if it is rare.
_STOP_SHARE, _RARE_SHARE = 5e-4, 4e-6
_REMEMBERED = 100_000


class CasedNames(Finder):
    def __init__(self, gazetteer: g.Gazetteer, code: str) -> None:
        super().__init__(gazetteer, code)
        self._names = lru_cache(_REMEMBERED)(lambda *run: list(self._split(*run)))
        self._places = {stems_of(own, code): english for own, english in _places(code)}
        self._shares: dict[str, float] = {}
        for word, share in word_shares(code).items():
            if share > _RARE_SHARE:
                self._shares.setdefault(fold(word), share)

    def __call__(self, tokenised: Tokenised) -> list[Mention]:
        _, text, title_length, _ = tokenised
        if len(text) > _CHARS_READ:
            text = text[:_CHARS_READ].rpartition(" ")[0]
        tally = Tally()
        for run in _RUN.finditer(text):
            start, quoted = run.start(), _QUOTED.match(text, run.start())
            shouted = run[0].isupper() and " " in run[0]
            for name, vote in self._names(run[0], shouted or bool(_OPENS.match(text, start) and not quoted)):
                if name == run[0] and quoted and quoted.end() == run.end() + 1 and not vote & CUE:
                    vote = ORGANISATION  # where guillemets hold a name, it is a club's or a firm's
                elif name == run[0] and not vote and name.isascii() and _OTHER_ALPHABET.match(text, start):
                    vote = NO_VOTE if self.is_english_word(name) else ORGANISATION  # people's names are transliterated
                elif name == run[0] and not vote and text.endswith(_LOCATIVES, 0, start):
                    vote = PLACE
                tally.add(name, vote, start < title_length)
        surnames = {stem_of(name.rpartition(" ")[2], self.code)[0]: name for name in tally if " " in name}
        for name in [name for name in tally if " " not in name and tally[name][0] & 3 <= PERSON]:
            if (full := surnames.get(stem_of(name, self.code)[0])) and tally[full][0] & 3 == PERSON:
                tally[full][1] += tally.pop(name)[1]
        return tally.mentions({})

    def translation(self, name: str) -> str | None:
        return self._places.get(stems_of(name, self.code))

    def _split(self, run: str, opens: bool) -> Iterator[tuple[str, int]]:
        """A place, a listed company and an acronym each stand alone, and a name keeps to one script."""
        words, at = run.split(" "), 0
        part: list[str] = []
        while at < len(words):
            word = words[at]
            size, vote = self._listed(words, at)
            if size and part and size == 1 and not word.isupper() and self._is_given_name(part[-1]):
                size = 0
            elif size == 1 and len(words) == 2 and part and word.isascii() and self.known(word).kind == PLACE:
                size = 0  # Bayern Munich
            doubtful = (opens and (at == 0 or word.isupper())) or self.code in CAPITALISES_NOUNS
            share = self._shares.get(word.lower(), 0)
            surname = len(part) == 1 and self._is_given_name(part[0])
            if size:
                yield from self._name(part)
                yield " ".join(words[at : at + size]), vote
                part = []
            elif word.isupper() or word in NOT_ENTITIES or any(map(str.isdigit, word)):
                yield from self._name(part)
                part = []
                yield from self._acronym(word, share)
            elif doubtful and share and not surname and not (words[at + 1 :] and self._is_given_name(word)):
                yield from self._name(part)
                part = []
            else:
                starts_anew = len(part) == 1 and len(words) - at == 2 and self._is_given_name(word) and not surname
                if part and (starts_anew or (word < "\u0370") != (part[-1] < "\u0370")):
                    yield from self._name(part)
                    part = []
                part.append(word)
            at += size or 1
        yield from self._name(part)

    def _acronym(self, word: str, share: float) -> Iterator[tuple[str, int]]:
        if word in NOT_ENTITIES or word in ORGANISATIONS or not word.strip("IVX") or share > _STOP_SHARE:
            return
        is_word = len(word) > 4 and (share > 10 * _RARE_SHARE or self.is_english_word(word))
        if not is_word:
            yield word, ORGANISATION if word.isalpha() and len(word) < 6 else NO_VOTE

    def _listed(self, words: list[str], at: int) -> tuple[int, int]:
        """How many words from here are a known place or organisation, and the vote for it."""
        for size in range(min(3, len(words) - at), 0, -1):
            name = " ".join(words[at : at + size])
            if english := self.translation(name):
                return size, (self.known(english).kind or PLACE) | CUE
            entry = self.known(name)
            ordinary = self._shares.get(name.lower(), 0) > _STOP_SHARE
            if entry.kind > PERSON and not entry.flags & (g.GIVEN_NAME | g.DEMONYM) and not ordinary:
                return size, entry.kind
        return 0, NO_VOTE

    def _is_given_name(self, word: str) -> bool:
        first = word.partition("-")[0]
        forms = {anyascii(each) for each in (first, stem_of(first, self.code)[0])}
        usual = first in TITLES or self._shares.get(first.lower(), 0) > _STOP_SHARE
        return not usual and any(each.flags & g.GIVEN_NAME and each.kind != PLACE for each in map(self.known, forms))

    def _name(self, words: list[str]) -> Iterator[tuple[str, int]]:
        name = " ".join(words)
        if len(name) < 3 or self.known(name).flags & g.NOT_AN_ENTITY:
            return
        if len(words) in (2, 3) and self._is_given_name(words[0]):
            yield name, PERSON | CUE
        elif len(words) == 2 and self.known(words[1]).kind == PLACE:
            yield name, ORGANISATION
        elif len(words) == 2 and not any(map(self.is_english_word, words)):
            yield name, PERSON
        elif len(words) > 1 or self._shares.get(name.lower(), 0) < _STOP_SHARE:
            yield name, NO_VOTE


def _places(code: str) -> Iterator[tuple[str, str]]:
    """Countries, and the cities that name time zones, each with its English name."""
    with suppress(UnknownLocaleError, ValueError):
        own, english = Locale.parse(code), Locale.parse(DEFAULT)
        for zone, names in own.time_zones.items():
            if city := names.get("city"):
                yield fold(city), zone.rpartition("/")[2].replace("_", " ")
        for territory, name in own.territories.items():
            if territory in english.territories and territory not in ("001", "ZZ"):
                yield fold(name), fold(english.territories[territory])

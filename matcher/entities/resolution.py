"""Which spellings are one entity. Each spelling points to at most three others, and entities are what that connects."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from matcher.entities import gazetteer as g
from matcher.entities.mentions import PERSON, key_of, spelling_id
from matcher.entities.sounds import opening, sound_alike, sound_of, sounds_of
from matcher.lang.en.names import short_form

_DOMINANT = 0.7  # the share that one full name needs, to have the bare surname too
_BEST_KNOWN = 5  # how much more counts the bearer that the dictionary names
_VARIANT_LETTERS, _VARIANT_IDEOGRAPHS = 7, 4  # shorter names that differ by one are different: Iran, Iraq; 山东, 山西


@dataclass(slots=True)
class Spelling:
    id: int
    entity: int  # the least id among its entity's spellings
    text: str = ""  # empty while no article has it
    articles: int = 0
    person: int = 0  # the votes for each kind
    organisation: int = 0
    place: int = 0
    translation: int | None = None  # its usual English spelling
    full_name: int | None = None  # that it is short for
    variant_of: int | None = None  # a commoner one
    surname: int | None = None  # of a person's full name: the short form
    sound: int | None = None  # shared by those that may be its variants

    @property
    def kind(self) -> int:
        votes = self.person, self.organisation, self.place
        return votes.index(max(votes)) + 1 if max(votes) > 0 else 0

    @property
    def targets(self) -> tuple[int | None, int | None, int | None]:
        return self.translation, self.full_name, self.variant_of


class Alias(NamedTuple):
    """An editor's word on two spellings."""

    spelling: int
    other: int
    joined: bool


class Resolver:
    def __init__(self, gazetteer: g.Gazetteer) -> None:
        self.gazetteer = gazetteer

    def name(self, spelling: Spelling, text: str) -> None:
        """Give a spelling its text, and what follows from that."""
        entry = self.gazetteer[text]
        spelling.text, spelling.translation = text, spelling.translation or entry.same_as or None
        if entry.kind <= PERSON and text.isascii():
            if len(text.rpartition(" ")[2]) >= _VARIANT_LETTERS:
                spelling.sound = spelling_id(sound_of(text))
        elif entry.kind <= PERSON and len(text.rpartition("·")[2]) >= _VARIANT_IDEOGRAPHS:
            spelling.sound = spelling_id(f"{sounds_of(self.gazetteer.pinyin(text))[0]}·")

    def short_form(self, text: str) -> str | None:
        """Of a person's name."""
        if "·" in text:
            return text.rpartition("·")[2] or None
        short = short_form(text, self.gazetteer[text.partition(" ")[0]]) if " " in text else text
        return None if short == text else short

    def full_name(self, short: Spelling, bearers: Sequence[Spelling]) -> int | None:
        """The one among these that a bare surname nearly always means."""
        entry = self.gazetteer[short.text] if short.text else self.gazetteer.by_id(short.id)
        if entry.kind > PERSON or max(short.organisation, short.place) > short.person + sum(b.person for b in bearers):
            return None
        weights: dict[int, int] = defaultdict(int)
        for each in bearers:
            if each.text and each.kind == PERSON:
                best_known = entry.bearer in map(opening, self._given_sounds(each.text))
                # Chinese news writes the best-known bearer's name in full less often than anyone else's.
                other = 0 if entry.bearer and not each.text.isascii() else 1
                weights[each.variant_of or each.id] += each.articles * (_BEST_KNOWN if best_known else other)
        best = max(weights, key=lambda each: (weights[each], each), default=None)
        return best if best and weights[best] > _DOMINANT * sum(weights.values()) else None

    def commoner_variant(self, own: Spelling, alike: Sequence[Spelling]) -> int | None:
        """Among names that sound like it: one with the same given name, and one or two letters' difference."""
        if own.kind > PERSON or not own.text:
            return None
        given, surname = _parts(own.text)
        for other in sorted(alike, key=lambda each: (each.articles, each.id), reverse=True):
            if other.id == own.id:
                break
            other_given, other_surname = _parts(other.text)
            allowed = 2 if len(surname) > _VARIANT_LETTERS and surname.isascii() else 1
            plural = f"{surname}s" == other_surname or f"{other_surname}s" == surname
            if other.text and other.kind <= PERSON and given == other_given and not plural:
                listed = all(self.gazetteer[each].flags & g.PROPER for each in (surname, other_surname))
                if not listed and Levenshtein.distance(surname, other_surname) <= allowed:
                    return other.id
        return None

    def glossed(self, chinese: str, english: str) -> str | None:
        """The English spelling that a gloss gives a name. It overrules the dictionary only where it sounds right."""
        if "·" not in chinese and " " in english:
            surname = english.rpartition(" ")[2]
            english = surname if self.sound_alike(chinese, surname) else english
        return english if not self.gazetteer[chinese].same_as or self.sound_alike(chinese, english) else None

    def sound_alike(self, chinese: str, english: str) -> bool:
        return sound_alike(self.gazetteer.pinyin(chinese), english)

    def group(self, spellings: Mapping[int, Spelling], aliases: Iterable[Alias]) -> None:
        """Set each one's entity. `aliases` come latest first, and the latest outranks the others and the model."""
        groups = {each: [each] for each in spellings}
        apart: dict[int, set[int]] = defaultdict(set)

        def join(first: int, second: int) -> None:
            own, other = groups[first], groups[second]
            if own is not other and not any(groups[b] is other for a in own for b in apart.get(a, ())):
                own += other
                groups.update(dict.fromkeys(other, own))

        for first, second, joined in aliases:
            if joined:
                join(first, second)
            elif groups[first] is not groups[second]:
                apart[first].add(second)
                apart[second].add(first)
        edges = [
            (each.id in apart or target in apart, step, not each.text.isascii(), -each.articles, each.id, target)
            for each in spellings.values()
            for step, target in enumerate(each.targets)
            if target is not None
        ]
        for _, step, _, _, first, second in sorted(edges):
            sides = ([spellings[each] for each in groups[end]] for end in (first, second))
            if not step or not self._are_two_people(*sides):
                join(first, second)
        for each in spellings.values():
            each.entity = min(groups[each.id])

    def _given_sounds(self, text: str) -> set[str]:
        if "·" in text:
            return set(sounds_of(self.gazetteer.pinyin(text.partition("·")[0])))
        return {sound_of(text.replace(self.short_form(text) or "", "").strip().partition(" ")[0])}

    def _are_two_people(self, first: Sequence[Spelling], second: Sequence[Spelling]) -> bool:
        """As when 拜登 is taken for 亨特·拜登, and Biden for Joe Biden."""
        own, other = ([each.text for each in side if each.surname and each.text] for side in (first, second))
        return bool(own and other) and not any(self._may_be_one(a, b) for a in own for b in other)

    def _may_be_one(self, first: str, second: str) -> bool:
        own, other = self._given_sounds(first), self._given_sounds(second)
        if first.isascii() == second.isascii():
            return not own.isdisjoint(other)
        return not set(map(opening, own)).isdisjoint(map(opening, other))


def _parts(text: str) -> tuple[str, str]:
    given, _, surname = key_of(text).replace("·", " ").rpartition(" ")
    return given, surname

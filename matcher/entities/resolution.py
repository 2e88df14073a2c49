"""Which spellings are one entity. Each spelling points to at most three others, and entities are what that connects."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from matcher.entities import gazetteer as g
from matcher.entities.mentions import KINDS, ORGANISATION, PERSON, PLACE, votes_of
from matcher.entities.sounds import opening, phonetic, sound_alike, sound_of, sounds_of
from matcher.entities.variants import Name, Variants
from matcher.lang.en.names import OFTEN_LEFT_OFF, short_form
from matcher.lang.inflection import declining, stem_of
from matcher.lang.zh.names import clipped_form

_DOMINANT = 0.7  # the share that one full name needs, to have the bare surname too
_BEST_KNOWN = 5  # how much more counts the bearer that the dictionary names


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
    languages: str = ""  # the codes of the articles that had it, separated by spaces
    written: str = ""  # with its accents, if it has any

    def as_name(self) -> Name:
        """A bare surname has no votes of its own."""
        return Name(self.text, self.languages, self.kind or PERSON * bool(self.full_name))

    def count(self, vote: int, sign: int) -> None:
        """Adds an article's mention, or takes it away."""
        self.articles += sign
        if vote:
            kind, weight = votes_of(vote)
            setattr(self, KINDS[kind], getattr(self, KINDS[kind]) + sign * weight)

    @property
    def kind(self) -> int:
        votes = self.person, self.organisation, self.place
        return votes.index(max(votes)) + 1 if max(votes) > 0 else 0

    @property
    def targets(self) -> tuple[int | None, int | None, int | None]:
        return self.translation, self.variant_of, self.full_name


class Alias(NamedTuple):
    """An editor's word on two spellings."""

    spelling: int
    other: int
    joined: bool


class Resolver:
    def __init__(self, gazetteer: g.Gazetteer) -> None:
        self.gazetteer, self._variants = gazetteer, Variants(gazetteer)

    def name(self, spelling: Spelling, text: str) -> None:
        """Give a spelling its text, and what follows from that."""
        entry = self.gazetteer[text]
        spelling.text, spelling.translation = text, spelling.translation or entry.same_as or None
        spelling.sound = self._variants.sound(Name(text, spelling.languages, 0))

    def short_form(self, text: str) -> str | None:
        """Of a person's name."""
        if "·" in text:
            return text.rpartition("·")[2] or None
        short = short_form(text, self.gazetteer[text.partition(" ")[0]]) if " " in text else text
        return None if short == text else short

    def clipped(self, spelling: Spelling) -> str | None:
        """The start of a name, where headlines may use it for the whole: Bayern for Bayern Munich."""
        first, _, rest = spelling.text.partition(" ")
        if not rest:
            first = clipped_form(first, spelling.kind)
        elif spelling.kind != ORGANISATION or (rest not in OFTEN_LEFT_OFF and self.gazetteer[rest].kind != PLACE):
            return None
        if first == spelling.text:
            return None
        entry = self.gazetteer[first]
        return first if entry.kind in (0, spelling.kind) and not entry.flags & g.COMMON else None

    def full_name(self, short: Spelling, bearers: Sequence[Spelling]) -> int | None:
        """The one among these that a bare surname, or a clipped name, nearly always means."""
        if longer := [each for each in bearers if each.text and self.clipped(each)]:
            whole = max(longer, key=lambda each: (each.articles, each.id))
            if whole.articles > _DOMINANT * sum(each.articles for each in bearers):
                # A person's short name may also be a piece that was cut wrongly, or someone who is better known.
                is_used = len(whole.text) > 3 or short.articles > max(1, whole.articles / 8)
                likely = whole.kind == ORGANISATION or (is_used and 2 * whole.articles >= short.articles)
                return whole.id if likely and short.kind in (0, whole.kind) else None
        entry = self.gazetteer[short.text] if short.text else self.gazetteer.by_id(short.id)
        if entry.kind > PERSON or max(short.organisation, short.place) > short.person + sum(b.person for b in bearers):
            return None
        weights: dict[int, int] = defaultdict(int)
        for each in bearers:
            if each.text and each.kind == PERSON and self.short_form(each.text):
                best_known = entry.bearer in map(opening, self._given_sounds(each))
                # Chinese news writes the best-known bearer's name in full less often than anyone else's.
                other = 0 if entry.bearer and "·" in each.text else 1
                weights[each.variant_of or each.id] += each.articles * (_BEST_KNOWN if best_known else other)
        best = max(weights, key=lambda each: (weights[each], each), default=None)
        return best if best and weights[best] > _DOMINANT * sum(weights.values()) else None

    def commoner_variants(self, alike: Sequence[Spelling]) -> dict[int, int | None]:
        """For each of these, which have one sound: the commonest that is the same name, unless that is itself."""
        named = sorted((each for each in alike if each.text), key=lambda each: (-each.articles, each.id))
        names = [each.as_name() for each in named]
        heads = {each.id: named[head].id for each, head in zip(named, self._variants.heads(names), strict=True)}
        return {each.id: None if heads.get(each.id) == each.id else heads.get(each.id) for each in alike}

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

    def _given_sounds(self, spelling: Spelling) -> set[str]:
        text = spelling.text
        if "·" in text:
            return set(sounds_of(self.gazetteer.pinyin(text.partition("·")[0])))
        given = text.replace(self.short_form(text) or "", "").strip().partition(" ")[0]
        return {
            sound_of(given) if given.isascii() else "",
            sound_of(phonetic(stem_of(given, declining(spelling.languages))[0])),
        } - {""} or {""}

    def _are_two_people(self, first: Sequence[Spelling], second: Sequence[Spelling]) -> bool:
        """As when 拜登 is taken for 亨特·拜登, and Biden for Joe Biden."""
        own, other = (
            [each for each in side if each.surname and each.kind == PERSON and self.short_form(each.text)]
            for side in (first, second)
        )
        return bool(own and other) and not any(self._may_be_one(a, b) for a in own for b in other)

    def _may_be_one(self, first: Spelling, second: Spelling) -> bool:
        own, other = self._given_sounds(first), self._given_sounds(second)
        if first.languages == second.languages:
            return not own.isdisjoint(other)
        return not set(map(opening, own)).isdisjoint(map(opening, other))

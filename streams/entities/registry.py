"""The entity registry: the spellings that one transaction works on, and the entities that they form."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Literal

from matcher.entities.mentions import PERSON, spelling_id
from matcher.entities.resolution import Resolver, Spelling
from storage import mentions
from storage.database import Connection


class EntityRegistry:
    """Hold the lock on the entities' cursor while using one. Nothing is written before `save`."""

    def __init__(self, connection: Connection, resolver: Resolver) -> None:
        self._connection, self._resolver = connection, resolver
        self._known: dict[int, Spelling] = {}
        self._changed: set[int] = set()
        self._to_regroup: set[int] = set()
        self._sounds: set[int | None] = set()  # those whose names must be compared again

    def __getitem__(self, spelling: int) -> Spelling:
        """One that was opened."""
        return self._known[spelling]

    def open(self, ids: Iterable[int]) -> None:
        """Load or create these, to be changed."""
        ids = set(ids)
        self._load("id", ids - self._known.keys())
        self._known.update((each, Spelling(each, each)) for each in ids - self._known.keys())
        self._changed |= ids

    def name(self, text: str, languages: Iterable[str] = ()) -> Spelling:
        spelling = self._known[spelling_id(text)]
        codes = " ".join(sorted({*spelling.languages.split(), *languages}))
        renamed = not spelling.text or (spelling.text.isupper() and len(text) > 5)
        if renamed or codes != spelling.languages:
            before, spelling.languages = spelling.translation, codes
            self._sounds.add(spelling.sound)
            self._resolver.name(spelling, text if renamed else spelling.text)
            self._sounds.add(spelling.sound)
            if spelling.translation != before:
                self._to_regroup.add(spelling.id)
        return spelling

    def count(self, spelling_id: int, vote: int, sign: int) -> None:
        spelling = self._known[spelling_id]
        kind = spelling.kind
        spelling.count(vote, sign)
        if spelling.kind != kind:
            self._sounds.add(spelling.sound)

    def translate(self, spelling: int, translation: int) -> None:
        if self._known[spelling].translation != translation:
            self._known[spelling].translation = translation
            self._to_regroup.add(spelling)

    def regroup(self, ids: Iterable[int]) -> None:
        self._to_regroup.update(ids)

    def forget_unused(self, ids: Collection[int]) -> bool:
        """A name must not outlast the articles that had it, unless an editor gave it. True if a known name went."""
        unused = {each for each in ids if not self._known[each].articles}
        self.open(shorts := {short for each in unused if (short := self._known[each].surname)})
        unused |= {each for each in shorts if not self._known[each].articles}
        given = {each for alias in mentions.aliases_of(self._connection, unused) for each in alias[:2]}
        for each in unused - given:
            self._known[each].text = self._known[each].written = self._known[each].languages = ""
            self._sounds.add(self._known[each].sound)
        return mentions.forget_learned(self._connection, unused - given)

    def save(self) -> None:
        self._add_short_forms()
        self.open({target for each in self._to_regroup for target in self._known[each].targets if target})
        self._find_variants()
        self._find_full_names()
        self._find_variants()  # a surname that has found its bearer is now known to be a person's
        self._regroup()
        mentions.save_spellings(self._connection, (self._known[each] for each in sorted(self._changed)))

    def _load(self, column: Literal["id", "entity", "surname", "sound"], values: Collection[int]) -> None:
        for each in mentions.spellings_by(self._connection, column, values):
            self._known.setdefault(each.id, each)

    def _sharing(self, column: Literal["surname", "sound"], values: set[int]) -> dict[int, list[Spelling]]:
        self._load(column, values)
        found = defaultdict(list)
        for each in self._known.values():
            if (value := getattr(each, column)) in values:
                found[value].append(each)
        return found

    def _add_short_forms(self) -> None:
        shorts, starts = [], []
        for each in map(self._known.__getitem__, sorted(self._changed)):
            if each.kind == PERSON and (short := self._resolver.short_form(each.text)):
                each.surname = spelling_id(short)
                shorts.append((short, each))
            elif each.kind and not each.surname and (start := self._resolver.clipped(each)):
                each.surname = spelling_id(start)
                starts.append(each.surname)
        self.open([*starts, *(spelling_id(short) for short, _ in shorts)])
        for short, full in shorts:
            named = self.name(short, full.languages.split())
            if full.written and named.text == short and full.text.endswith(short):
                named.written = named.written or full.written[-len(short) :]

    def _find_variants(self) -> None:
        sounds, self._sounds = {each for each in self._sounds if each}, set()
        for alike in self._sharing("sound", sounds).values():
            if len(alike) > 1 or alike[0].variant_of:
                for each, commoner in self._resolver.commoner_variants(alike).items():
                    self._point(self._known[each], "variant_of", commoner)

    def _find_full_names(self) -> None:
        bearers = self._sharing("surname", {self._known[each].surname or each for each in self._changed})
        self._load("id", bearers.keys() - self._known.keys())
        for short, own in bearers.items():
            surname = self._known[short]
            bearer = self._resolver.full_name(surname, own)
            if bearer and not surname.full_name:
                self._sounds.add(surname.sound)
            self._point(surname, "full_name", bearer)

    def _point(self, spelling: Spelling, field: str, target: int | None) -> None:
        if getattr(spelling, field) != target:
            setattr(spelling, field, target)
            self._changed.add(spelling.id)
            self._to_regroup.add(spelling.id)

    def _regroup(self) -> None:
        """Over the whole of every entity that is touched, and of those that its spellings or its editors point to."""
        inside: dict[int, Spelling] = {}
        wanted = self._to_regroup
        while wanted:
            self._load("id", wanted - self._known.keys())
            self.open(wanted - self._known.keys())
            touched = {self._known[each].entity for each in wanted}
            self._load("entity", touched)
            added = {each.id: each for each in self._known.values() if each.entity in touched}
            inside |= added
            wanted = {target for each in added.values() for target in each.targets if target}
            wanted |= {each for alias in mentions.aliases_of(self._connection, added) for each in alias[:2]}
            wanted -= inside.keys()
        before = {each.id: each.entity for each in inside.values()}
        self._resolver.group(inside, mentions.aliases_of(self._connection, inside) if inside else ())
        self._changed.update(each.id for each in inside.values() if each.entity != before[each.id])

"""Links the stories that the change log tells of, and learns names from the links."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from matcher.entities.resolution import Resolver
from matcher.links.names import companions, transliterations
from storage import changes, mentions
from storage import links as stored
from storage.database import Connection, Database
from storage.links import Pair, StoredLink
from streams.entities.registry import Register

if TYPE_CHECKING:  # a database of one language needs none of it
    from streams.links.candidates import Compared, PairFinder

_ENTRIES_AT_ONCE = 100_000
_TO_LINK, _TO_STAY = 0.5, 0.4  # the gap keeps a doubtful link from coming and going
_TO_COMPARE_SOUNDS = 0.1  # stories that are merely related have the same people too
_TIMES_TOGETHER = 3


class LinkConsumer:
    def __init__(self, database: Database, resolver: Resolver, finder: Callable[[], "PairFinder"]) -> None:
        self._database, self._resolver, self._make_finder = database, resolver, finder

    @cached_property
    def _finder(self) -> "PairFinder":
        return self._make_finder()

    def step(self) -> int:
        """Returns its cursor, which never passes that of the entities. All the comparing is done with no lock."""
        with self._database.reading() as connection:
            start = changes.cursor(connection, "links")
            end = min(changes.cursor(connection, "entities"), start + _ENTRIES_AT_ONCE)
            if end <= start:
                return start
            changed = changes.changed_stories(connection, start, end) if stored.has_both_languages(connection) else ()
            old = stored.links_of(connection, changed)
            new, found = self._judge(connection, changed, old) if changed else ({}, [])
        with self._database.writing() as connection:
            changes.cursor(connection, "entities", lock=True)
            if (now := changes.cursor(connection, "links", lock=True)) != start:
                return now  # another process was quicker
            stored.save_links(
                connection, {pair: new[pair] for pair in new if new[pair] != old.get(pair)}, old.keys() - new
            )
            if found:
                self._learn_names(connection, found, new)
            changes.move_cursor(connection, "links", end)
            if entries := [*_entries("story.unlinked", old.keys() - new), *_entries("story.linked", new.keys() - old)]:
                changes.append(connection, entries)
        return end

    def _judge(
        self, connection: Connection, changed: Collection[int], old: dict[Pair, StoredLink]
    ) -> tuple[dict[Pair, StoredLink], list["Compared"]]:
        """The links that the changed stories now have, and the comparisons that may teach names."""
        from matcher.links.linker import reasons_of

        rulings = {pair: each for pair, each in stored.rulings(connection).items() if any(s in changed for s in pair)}
        best: dict[Pair, tuple[float, Compared]] = {}
        for each in self._finder(connection, changed, old.keys() | rulings.keys()):
            score = self._finder.linker.score(each.features)
            if each.ids not in best or score > best[each.ids][0]:
                best[each.ids] = score, each

        def reasons(pair: Pair) -> str:
            return json.dumps(reasons_of(best[pair][1].pair, best[pair][1].shared) if pair in best else {})

        links = {
            pair: StoredLink(round(score, 3), reasons(pair))
            for pair, (score, _) in best.items()
            if pair not in rulings and score >= (_TO_STAY if pair in old else _TO_LINK)
        }
        live = {row.id for row in stored.live_stories(connection, {each for pair in rulings for each in pair})}
        for pair, (linked, correction) in rulings.items():
            if linked and live.issuperset(pair):
                links[pair] = StoredLink(1, reasons(pair), correction)
        return links, [each for pair, (score, each) in best.items() if pair in links or score >= _TO_COMPARE_SOUNDS]

    def _learn_names(self, connection: Connection, related: Collection["Compared"], links: Collection[Pair]) -> None:
        learned = {
            own.spelling.id: english
            for each in related
            for own, _, english in transliterations(self._resolver, *each.names)
        }
        seen = {(*names, *each.ids) for each in related if each.ids in links for names in companions(*each.names)}
        together: dict[int, dict[int, int]] = defaultdict(dict)
        for chinese, english, times in mentions.note_companions(connection, seen):
            together[chinese][english] = times
        for chinese, times_with in together.items():
            english = max(times_with, key=times_with.__getitem__)
            if times_with[english] >= max(_TIMES_TOGETHER, 2 * sum(times_with.values()) / 3):
                learned.setdefault(chinese, english)
        register = Register(connection, self._resolver)
        register.open(learned)
        for chinese, english in learned.items():
            register.translate(chinese, register[chinese].translation or english)
        register.save()


def _entries(kind: str, pairs: Iterable[Pair]) -> list[changes.LogEntry]:
    """One for each of the two stories, so that a reader of one language misses none."""
    return [
        changes.LogEntry(kind, language, story_id=own, linked_id=other)
        for pair in sorted(pairs)
        for language, own, other in zip(stored.LANGUAGES, pair, pair[::-1], strict=True)
    ]

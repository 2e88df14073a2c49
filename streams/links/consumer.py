"""Links the stories that the change log tells of, and learns names from the links."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property
from typing import TYPE_CHECKING

from matcher.entities.resolution import Resolver
from matcher.links import glosses
from matcher.links.names import companions, transliterations
from storage import changes, links, mentions
from storage.database import Connection, Database
from storage.links import Pair, StoredLink
from streams.entities.registry import EntityRegistry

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
            languages = links.languages_in_use(connection)
            changed = changes.changed_stories(connection, start, end) if len(languages) > 1 else ()
            old = links.links_of(connection, changed)
            new, found = self._judge(connection, languages, changed, old) if changed else ({}, [])
        with self._database.writing() as connection:
            changes.cursor(connection, "entities", lock=True)
            if (now := changes.cursor(connection, "links", lock=True)) != start:
                return now  # another process was quicker
            links.save_links(
                connection, {pair: new[pair] for pair in new if new[pair] != old.get(pair)}, old.keys() - new
            )
            if found:
                self._learn_names(connection, found, new)
            changes.move_cursor(connection, "links", end)
            _log(connection, "story.unlinked", old.keys() - new)
            _log(connection, "story.linked", new.keys() - old)
        return end

    def _judge(
        self, connection: Connection, languages: set[str], changed: Collection[int], old: dict[Pair, StoredLink]
    ) -> tuple[dict[Pair, StoredLink], list["Compared"]]:
        """The links that the changed stories now have, and the comparisons that may teach names."""
        from matcher.links.linker import reasons_of

        rulings = {pair: each for pair, each in links.rulings(connection).items() if any(s in changed for s in pair)}
        best: dict[Pair, tuple[float, Compared]] = {}
        comparable = languages.issuperset(glosses().LANGUAGES)  # between other languages only editors make links
        for each in self._finder(connection, changed, old.keys() | rulings.keys()) if comparable else ():
            score = self._finder.linker.score(each.features)
            if each.ids not in best or score > best[each.ids][0]:
                best[each.ids] = score, each

        def reasons(pair: Pair) -> str:
            return json.dumps(reasons_of(best[pair][1].pair, best[pair][1].shared) if pair in best else {})

        kept = {
            pair: StoredLink(round(score, 3), reasons(pair))
            for pair, (score, _) in best.items()
            if pair not in rulings and score >= (_TO_STAY if pair in old else _TO_LINK)
        }
        live = {row.id for row in links.live_stories(connection, {each for pair in rulings for each in pair})}
        for pair, (linked, correction) in rulings.items():
            if linked and live.issuperset(pair):
                kept[pair] = StoredLink(1, reasons(pair), correction)
        return kept, [each for pair, (score, each) in best.items() if pair in kept or score >= _TO_COMPARE_SOUNDS]

    def _learn_names(self, connection: Connection, related: Collection["Compared"], linked: Collection[Pair]) -> None:
        learned = {
            own.spelling.id: translation
            for each in related
            for own, _, translation in transliterations(self._resolver, *each.names)
        }
        seen = {
            (*names, each.pair.glossed.id, each.pair.target.id)
            for each in related
            if each.ids in linked
            for names in companions(*each.names)
        }
        together: dict[int, dict[int, int]] = defaultdict(dict)
        for spelling, translation, times in mentions.note_companions(connection, seen):
            together[spelling][translation] = times
        for spelling, times_with in together.items():
            translation = max(times_with, key=times_with.__getitem__)
            if times_with[translation] >= max(_TIMES_TOGETHER, 2 * sum(times_with.values()) / 3):
                learned.setdefault(spelling, translation)
        registry = EntityRegistry(connection, self._resolver)
        registry.open(learned)
        for spelling, translation in learned.items():
            registry.translate(spelling, registry[spelling].translation or translation)
        registry.save()


def _log(connection: Connection, kind: str, pairs: Collection[Pair]) -> None:
    """Logs an entry for each story of each pair, so that a reader of one language misses none."""
    if pairs:
        language = links.languages_of(connection, {each for pair in pairs for each in pair})
        ends = (each for pair in sorted(pairs) for each in (pair, pair[::-1]))
        changes.append(connection, [changes.LogEntry(kind, language[a], story_id=a, linked_id=b) for a, b in ends])

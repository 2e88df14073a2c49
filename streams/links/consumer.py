"""Links the stories that the change log tells of, and learns names from the links."""

import json
import logging
from collections import defaultdict
from collections.abc import Collection
from time import monotonic
from typing import TYPE_CHECKING

from matcher.entities.resolution import Resolver
from matcher.links import GLOSSED, TARGET
from matcher.links.names import companions, transliterations
from storage import changes, links, mentions
from storage.database import Connection, Database
from storage.links import Pair, StoredLink
from storage.vectors import ChosenEncoder, chosen_encoder
from streams.entities.linked import learn_from_links
from streams.entities.registry import EntityRegistry
from streams.models import Models
from streams.vectors import EncoderUnavailableError, Vectors, remember_encoder

if TYPE_CHECKING:  # a database of one language needs none of it
    from streams.links.candidates import Compared, PairFinder

log = logging.getLogger(__name__)

_ENTRIES_AT_ONCE = 100_000
_RETRY_SECONDS = 600
_TO_LINK, _TO_STAY = 0.5, 0.4  # the gap keeps a doubtful link from coming and going
_TO_COMPARE_SOUNDS = 0.1  # stories that are merely related have the same people too
_TIMES_TOGETHER = 3


class LinkConsumer:
    def __init__(self, database: Database, resolver: Resolver, models: Models) -> None:
        self._database, self._resolver, self._models = database, resolver, models
        self._finders: dict[ChosenEncoder | None, PairFinder] = {}  # the latest only
        self._has_started = False
        self._lacked: tuple[ChosenEncoder | None, float] | None = None  # an encoder that did not load, and when

    def catch_up(self, goal: int) -> None:
        while (reached := self.step()) is not None and reached < goal:
            pass

    def step(self) -> int | None:
        """Returns its cursor, which never passes that of the entities. Encoding and comparing are done with no lock.

        A process that cannot load the database's encoder returns None, and leaves the links to one that can.
        """
        if not self._has_started:  # only once, or two processes with different settings would undo each other's work
            remember_encoder(self._database, self._models.settings)
            self._has_started = True
        with self._database.reading() as connection:
            start, chosen = changes.cursor(connection, "links"), chosen_encoder(connection)
            end = min(changes.cursor(connection, "entities"), start + _ENTRIES_AT_ONCE)
            if end <= start:
                return start
            if self._lacked and self._lacked[0] == chosen and monotonic() < self._lacked[1] + _RETRY_SECONDS:
                return None
            languages = links.languages_in_use(connection)
            changed = changes.changed_stories(connection, start, end) if len(languages) > 1 else set()
            old = links.links_of(connection, changed)
            finder = self._finder(chosen, languages) if changed else None
            keys = finder.to_encode(connection, changed, old) if finder else ()
        try:
            if finder and finder.vectors:
                finder.vectors.fill(keys)
        except EncoderUnavailableError as error:
            if self._models.settings.encoder:
                raise
            log.warning("Links are not brought up to date, since this database uses an encoder: %s", error)
            self._lacked = chosen, monotonic()
            return None
        with self._database.reading() as connection:
            new, found = _judge(connection, finder, changed, old) if changed else ({}, [])
        with self._database.writing() as connection:
            changes.cursor(connection, "entities", lock=True)
            if (now := changes.cursor(connection, "links", lock=True)) != start or chosen_encoder(connection) != chosen:
                return now  # another process was quicker, or has changed the encoder
            links.save_links(
                connection, {pair: new[pair] for pair in new if new[pair] != old.get(pair)}, old.keys() - new
            )
            if found:
                self._learn_names(connection, found, new)
            if new:
                learn_from_links(connection, self._resolver, new)
            changes.move_cursor(connection, "links", end)
            _log(connection, "story.unlinked", old.keys() - new)
            _log(connection, "story.linked", new.keys() - old)
        return end

    def _finder(self, chosen: ChosenEncoder | None, languages: Collection[str]) -> "PairFinder | None":
        """None where only editors can make links."""
        vectors = Vectors.of(self._database, chosen, self._models.settings.device)
        if not vectors and not set(languages).issuperset((GLOSSED, TARGET)):
            return None
        if chosen not in self._finders:
            from streams.links.candidates import PairFinder

            linker = self._models.encoder_linker if vectors else self._models.trained.linker
            self._finders = {chosen: PairFinder(linker, self._resolver, self._models.profiler, vectors)}
        return self._finders[chosen]

    def _learn_names(self, connection: Connection, related: Collection["Compared"], linked: Collection[Pair]) -> None:
        learned = {
            own.spelling.id: translation
            for each in related
            for own, _, translation in transliterations(self._resolver, *each.names)
        }
        seen = {
            (*names, each.pair.own.id, each.pair.other.id)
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


def _judge(
    connection: Connection, finder: "PairFinder | None", changed: Collection[int], old: dict[Pair, StoredLink]
) -> tuple[dict[Pair, StoredLink], list["Compared"]]:
    """The links that the changed stories now have, and the comparisons that may teach names in the target language."""
    from matcher.links.linker import reasons_of

    rulings = {pair: each for pair, each in links.rulings(connection).items() if any(s in changed for s in pair)}
    best: dict[Pair, tuple[float, Compared]] = {}
    if finder:
        for each in finder(connection, changed, old.keys() | rulings.keys()):
            score = finder.linker.score(each.features)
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
    related = (each for pair, (score, each) in best.items() if pair in kept or score >= _TO_COMPARE_SOUNDS)
    return kept, [each for each in related if each.languages[1] == TARGET]


def _log(connection: Connection, kind: str, pairs: Collection[Pair]) -> None:
    """Logs an entry for each story of each pair, so that a reader of one language misses none."""
    if pairs:
        language = links.languages_of(connection, {each for pair in pairs for each in pair})
        ends = (each for pair in sorted(pairs) for each in (pair, pair[::-1]))
        changes.append(connection, [changes.LogEntry(kind, language[a], story_id=a, linked_id=b) for a, b in ends])

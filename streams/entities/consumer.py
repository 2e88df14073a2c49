"""Counts the names in the articles that the change log tells of, and keeps their entities."""

from collections.abc import Callable

from matcher.article import Article
from matcher.entities.mentions import CUE, PERSON, Mention, spelling_id, unpack_mentions
from matcher.entities.resolution import Resolver
from storage import changes, mentions
from storage.database import Connection, Database
from streams.entities.registry import EntityRegistry

_ENTRIES_AT_ONCE = 4096


class EntityConsumer:
    def __init__(self, database: Database, resolver: Resolver, find_names: Callable[[Article], str]) -> None:
        self._database, self._resolver, self._find_names = database, resolver, find_names

    def step(self) -> int:
        """Returns its cursor. Articles are read with no lock, so that ingestion waits only for the writing."""
        with self._database.reading() as connection:
            start = changes.cursor(connection, "entities")
            keys, end = changes.changed_articles(connection, start, _ENTRIES_AT_ONCE)
            stored = mentions.stored_mentions(connection, keys) if keys else {}
        if end == start:
            return end
        packed = {key: each if isinstance(each, str) else self._find_names(each) for key, each in stored.items()}
        found = {key: unpack_mentions(packed[key]) if key in packed else [] for key in sorted(keys)}
        with self._database.writing() as connection:
            if (now := changes.cursor(connection, "entities", lock=True)) != start:
                return now  # another process was quicker
            self._count(connection, found, afresh=not start)
            changes.move_cursor(connection, "entities", end)
        return end

    def _count(self, connection: Connection, found: dict[int, list[Mention]], *, afresh: bool) -> None:
        old = mentions.counted_mentions(connection, found)
        new: dict[int, mentions.Mentioned] = {}
        texts: dict[int, str] = {}
        glosses: dict[int, int] = {}
        for key, named in found.items():
            own: mentions.Mentioned = {}
            for text, vote, weight, gloss in named:
                own.setdefault(spelling := spelling_id(text), (vote, weight))
                texts.setdefault(spelling, text)
                if gloss and (translation := self._resolver.glossed(text, gloss)):
                    glosses.setdefault(spelling, spelling_id(translation))
                    own.setdefault(spelling_id(gloss), (vote if translation == gloss else PERSON | CUE, 1))
                    texts.setdefault(spelling_id(gloss), gloss)
            if own != old.get(key, {}):
                new[key] = own
        given = mentions.editors_spellings(connection) if afresh else []
        texts |= {spelling_id(text): text for text in given}
        gained = {each for own in new.values() for each in own} | set(map(spelling_id, given))
        lost = {each for key in new for each in old.get(key, ())}
        registry = EntityRegistry(connection, self._resolver)
        registry.open(gained | lost)
        registry.regroup(map(spelling_id, given))
        for each in gained:
            registry.name(texts[each])
        for key, own in new.items():
            for sign, counted in ((-1, old.get(key, {})), (1, own)):
                for each, (vote, _) in counted.items():
                    registry.count(each, vote, sign)
        for each in gained & glosses.keys():
            # The first gloss stands: a later one is as likely to be a slip.
            if registry[each].translation in (None, self._resolver.gazetteer.by_id(each).same_as):
                registry.translate(each, glosses[each])
        if lost:
            registry.forget_unused(lost)
        registry.save()
        mentions.replace_mentions(connection, new)

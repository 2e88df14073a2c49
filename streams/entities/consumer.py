"""Counts the names in the articles that the change log tells of, and keeps their entities."""

from collections import defaultdict
from collections.abc import Callable, Collection

from matcher.article import Article
from matcher.entities.finder import NameFinder
from matcher.entities.mentions import CUE, PERSON, spelling_id
from matcher.entities.resolution import Resolver
from matcher.lang import DEFAULT
from matcher.text.normalise import fold
from storage import changes, mentions
from storage.database import Connection, Database
from streams.entities.reader import Named, NameReader, Reading
from streams.entities.registry import EntityRegistry

_ENTRIES_AT_ONCE = 2048
_CHARS_SEARCHED = 2000
_FIRST_UNACCENTED = "\u0250"  # folding takes accents from Latin letters alone


class EntityConsumer:
    def __init__(self, database: Database, resolver: Resolver, find_names: Callable[[Article], str]) -> None:
        self._database, self._resolver, self._find_names = database, resolver, find_names
        self._finders = NameFinder(resolver.gazetteer)
        # The reader is good for as long as nobody else has moved the cursor or changed an alias.
        self._readers: dict[tuple[int, ...], NameReader] = {}

    def catch_up(self) -> int:
        """With what is committed now, whose last entry it returns; not with what others go on adding."""
        with self._database.reading() as connection:
            goal = changes.last_seq(connection)
        while self.step() < goal:
            pass
        return goal

    def step_if_full(self) -> None:
        """What is learned depends on which articles are read together, so this leaves timing no say in it."""
        with self._database.reading() as connection:
            waiting = changes.last_seq(connection) - changes.cursor(connection, "entities")
        if waiting >= _ENTRIES_AT_ONCE:
            self.step()

    def step(self) -> int:
        """Returns its cursor. Articles are read with no lock, so that ingestion waits only for the writing."""
        with self._database.reading() as connection:
            start, version = changes.cursor(connection, "entities"), mentions.aliases_version(connection)
            keys, end = changes.changed_articles(connection, start, _ENTRIES_AT_ONCE)
            reading, again = Reading(), set[int]()
            reader, self._readers = self._readers.get((start, *version)), {}
            if reader is None or not start:
                stored = mentions.all_known(connection) if start else []
                reader = NameReader(self._resolver, self._finders, self._find_names, stored)
                given = {spelling_id(text): text for text in mentions.editors_spellings(connection)}
                again = reader.follow_editors(connection, given, reading)
            reader.read(connection, keys, again if start else set(), reading)
        if end != start or (start and (reading.learned or reading.withdrawn)):
            with self._database.writing() as connection:
                if (now := changes.cursor(connection, "entities", lock=True)) != start:
                    return now  # another process was quicker
                if not start:
                    mentions.forget_learned(connection)
                mentions.save_known(connection, reading.learned, reading.withdrawn)
                forgot = self._count(connection, {*keys, *reading.articles}, reading.articles, afresh=not start)
                changes.move_cursor(connection, "entities", end)
            if forgot:
                return end
        self._readers = {(end, *version): reader}
        return end

    def _count(self, connection: Connection, keys: Collection[int], found: dict[int, Named], *, afresh: bool) -> bool:
        """Returns whether a known name went with its last article."""
        old = mentions.counted_mentions(connection, keys)
        new: dict[int, mentions.Mentioned] = {}
        texts: dict[int, str] = {}
        sources: dict[int, Article] = {}
        languages: dict[int, set[str]] = defaultdict(set)
        glosses: dict[int, int] = {}
        for key in sorted(keys):
            own: mentions.Mentioned = {}
            for text, vote, weight, gloss in found[key].mentions if key in found else ():
                own.setdefault(spelling := spelling_id(text), (vote, weight))
                texts.setdefault(spelling, text)
                sources.setdefault(spelling, found[key].article)
                languages[spelling].add(found[key].article.language)
                if gloss and (translation := self._resolver.glossed(text, gloss)):
                    glosses.setdefault(spelling, spelling_id(translation))
                    own.setdefault(spelling_id(gloss), (vote if translation == gloss else PERSON | CUE, 1))
                    texts.setdefault(spelling_id(gloss), gloss)
                    languages[spelling_id(gloss)].add(DEFAULT)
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
            is_new = not registry[each].languages
            named = registry.name(texts[each], languages[each])
            if is_new and each in sources:
                named.written = _as_written(named.text, sources[each])
                if not named.translation and (
                    english := self._finders.of(sources[each].language).translation(named.text)
                ):
                    registry.translate(each, spelling_id(english))
        for key, own in new.items():
            for sign, counted in ((-1, old.get(key, {})), (1, own)):
                for each, (vote, _) in counted.items():
                    registry.count(each, vote, sign)
        for each in gained & glosses.keys():
            # The first gloss stands: a later one is as likely to be a slip.
            if registry[each].translation in (None, self._resolver.gazetteer.by_id(each).same_as):
                registry.translate(each, glosses[each])
        forgot = bool(lost) and registry.forget_unused(lost)
        registry.save()
        mentions.replace_mentions(connection, new)
        return forgot


def _as_written(name: str, article: Article) -> str:
    """A name with the accents that folding took from it. Empty if it has none."""
    text = f"{article.title}\n{article.text[:_CHARS_SEARCHED]}"
    if max(name) >= _FIRST_UNACCENTED or text.isascii() or name in text:
        return ""
    start = fold(text).find(name)
    return text[start : start + len(name)] if start >= 0 else ""

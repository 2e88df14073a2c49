"""Reads the names in stored articles, and learns from them which names to look for."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from matcher.article import Article
from matcher.entities.finder import NameFinder
from matcher.entities.known_names import KnownNames
from matcher.entities.learning import OPENING_CHARS, Evidence
from matcher.entities.mentions import NO_VOTE, Mention, is_outdated, spelling_id, unpack_mentions
from matcher.entities.resolution import Resolver
from matcher.text.normalise import GAP, plain
from matcher.text.profile import MAX_TEXT_CHARS
from storage import mentions
from storage.database import Connection
from storage.mentions import EDITORS, KnownName

_BACKGROUND = 500  # articles of a language from which its words are judged, the new ones included
# How many earlier articles are read again, for the names that were learned and for those that an editor gave.
_READ_FOR_LEARNED, _READ_FOR_GIVEN = 500, 10_000


class Named(NamedTuple):
    article: Article
    text: str  # folded, with the headline as its first line
    mentions: list[Mention]


@dataclass
class Reading:
    articles: dict[int, Named] = field(default_factory=dict)
    learned: list[KnownName] = field(default_factory=list)
    withdrawn: set[int] = field(default_factory=set)


class NameReader:
    """Holds the known names as they are in the database, and as they will be once its readings are saved."""

    def __init__(
        self, resolver: Resolver, finders: NameFinder, find_names: Callable[[Article], str], stored: list[KnownName]
    ) -> None:
        self._resolver, self._finders, self._find_names = resolver, finders, find_names
        self._stored = stored
        self._known: dict[str, KnownNames] = {}

    def follow_editors(self, connection: Connection, given: dict[int, str], reading: Reading) -> set[int]:
        """Call it before `read`. Returns the articles that may have a name that was given or withdrawn."""
        taught = {each.spelling: each.text for each in self._stored if each.language == EDITORS}
        reading.withdrawn = taught.keys() - given.keys()
        added = [KnownName(key, EDITORS, NO_VOTE, text) for key, text in given.items() if key not in taught]
        reading.learned += added
        self._stored = [each for each in self._stored if each.spelling not in reading.withdrawn] + added
        names = [*(each.text for each in added), *(taught[each] for each in reading.withdrawn)]
        return mentions.articles_naming(connection, names, _READ_FOR_GIVEN)

    def read(self, connection: Connection, keys: Collection[int], again: set[int], reading: Reading) -> None:
        """Learns from these articles, and then reads them, `again`, and earlier ones that have what it learned."""
        by_language = self._load(connection, keys)
        evidence = {code: self._evidence(connection, code, own) for code, own in by_language.items()}
        learned = [name for code, each in evidence.items() for name in self._learn(connection, code, each)]
        if learned:
            earlier = mentions.articles_naming(
                connection, [each.text for each in learned], _READ_FOR_LEARNED, min(keys)
            )
            again = again | set(sorted(earlier)[-4 * _READ_FOR_LEARNED :])
        for code, own in self._load(connection, again.difference(keys)).items():
            by_language[code] |= own
        for code, own in by_language.items():
            known, finder = self._known_in(code), self._finders.of(code)
            judge = evidence.get(code) or self._evidence(connection, code, own)
            for key, each in own.items():
                found = known.mentions(finder, each.text, judge.revised(each.mentions))
                reading.articles[key] = each._replace(mentions=found)
        reading.learned += learned

    def _load(self, connection: Connection, keys: Collection[int]) -> dict[str, dict[int, Named]]:
        by_language: dict[str, dict[int, Named]] = defaultdict(dict)
        for key, (article, headline, packed) in mentions.stored_mentions(connection, keys).items() if keys else ():
            found = unpack_mentions(self._find_names(article) if packed is None or is_outdated(packed) else packed)
            text = _folded(f"{headline}\n{article.text[:MAX_TEXT_CHARS]}", article.language)
            by_language[article.language][key] = Named(article, text, found)
        return by_language

    def _evidence(self, connection: Connection, code: str, own: dict[int, Named]) -> Evidence:
        lacking = max(_BACKGROUND - len(own), 0)
        earlier = mentions.openings_before(connection, min(own), code, lacking, OPENING_CHARS) if lacking else []
        texts, found = [each.text for each in own.values()], [each.mentions for each in own.values()]
        return Evidence(self._finders.of(code), texts, found, [_folded(each, code) for each in earlier])

    def _learn(self, connection: Connection, code: str, evidence: Evidence) -> list[KnownName]:
        known = self._known_in(code)
        candidates = evidence.candidates(self._resolver, known)
        stored = {each.id: each for each in mentions.spellings_by(connection, "id", candidates)}
        learned = []
        for text, kind in evidence.learned(candidates, stored):
            if text not in known:
                known.add(text, kind)
                learned.append(KnownName(spelling_id(text), code, kind, text))
        return learned

    def _known_in(self, code: str) -> KnownNames:
        if code not in self._known:
            self._known[code] = KnownNames()
            for each in self._stored:
                if each.language == code or (each.language == EDITORS and each.text not in self._known[code]):
                    self._known[code].add(each.text, each.kind)
        return self._known[code]


def _folded(text: str, code: str) -> str:
    return plain(text, code).replace(GAP, "")

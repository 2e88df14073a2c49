"""What many articles together say about names, which no single one does."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from matcher.entities import gazetteer as g
from matcher.entities.finder import Finder
from matcher.entities.known_names import KnownNames
from matcher.entities.mentions import NO_VOTE, ORGANISATION, PERSON, Mention, spelling_id
from matcher.entities.resolution import Resolver, Spelling
from matcher.lang import language
from matcher.lang.inflection import stem_of

OPENING_CHARS = 400
_LEAST_ARTICLES = 2
_WORD = re.compile(r"\w+")


class Evidence:
    """The new articles of one language. Each text has its headline as its first line."""

    def __init__(
        self, finder: Finder, texts: Sequence[str], found: Sequence[list[Mention]], background: Sequence[str]
    ) -> None:
        """`background` has the openings of earlier articles, for when the new ones are too few to tell."""
        self._finder, self._texts, self._found, self._background = finder, texts, found, background
        self._openings = [text[:OPENING_CHARS] for text in texts]
        spaced = language(finder.code).space
        self._words = Counter(_WORD.findall(" ".join([*self._openings, *background])) if spaced else ())
        self._lower_case = Counter[str]()  # by stem
        for word, count in self._words.items():
            if word.islower():
                self._lower_case[stem_of(word, finder.code)[0]] += count

    def revised(self, found: list[Mention]) -> list[Mention]:
        return [each._replace(vote=ORGANISATION) if self._is_institution(each) else each for each in found]

    def candidates(self, resolver: Resolver, known: KnownNames) -> dict[int, Spelling]:
        """The new names and surnames that are in these headlines, counted over these articles alone."""
        counted: dict[int, Spelling] = {}
        in_headline = set()
        for text, found in zip(self._texts, self._found, strict=True):
            headline = text.partition("\n")[0]
            for mention in self.revised(found):
                short = resolver.short_form(mention.text) if mention.vote & 3 == PERSON else None
                for name in filter(None, (mention.text, short)):
                    key = spelling_id(name)
                    (counted.get(key) or counted.setdefault(key, Spelling(key, key, name))).count(mention.vote, 1)
                    if name in headline:
                        in_headline.add(key)
        # A name that opens a headline shows nothing there, so its evidence is in other articles.
        words = set(_WORD.findall(" ".join(text.partition("\n")[0] for text in self._texts)) if self._words else ())
        wanted = (key for key, each in counted.items() if key in in_headline or words.issuperset(each.text.split()))
        return {key: counted[key] for key in wanted if counted[key].text not in known}

    def learned(self, candidates: Mapping[int, Spelling], stored: Mapping[int, Spelling]) -> Iterator[tuple[str, int]]:
        """Names and their kinds. `stored` has what earlier articles said of the candidates."""
        yield from self._finder.new_names(self._openings, self._background).items()
        for key, each in candidates.items():
            before = stored.get(key)
            most = before if before and before.articles > each.articles else each
            kind = most.kind if 4 * max(most.person, most.organisation, most.place) >= most.articles else NO_VOTE
            articles = each.articles + (before.articles + bool(before.full_name) if before else 0)
            is_name = articles >= _LEAST_ARTICLES and not self._is_ordinary(each.text)
            if is_name and self._finder.is_distinctive(each.text, kind):
                yield each.text, kind

    def _is_ordinary(self, word: str) -> bool:
        return not word.isupper() and 2 * self._words[word.lower()] > self._words[word]

    def _is_institution(self, mention: Mention) -> bool:
        """Two capitalised words are no person if the first is an ordinary word, and no given name."""
        if mention.vote != PERSON or " " not in mention.text:
            return False
        first = mention.text.partition(" ")[0]
        ordinary = 10 * (self._lower_case[stem_of(first, self._finder.code)[0]] - 1) > self._words[first]
        return ordinary and not self._finder.known(first).flags & (g.GIVEN_NAME | g.SURNAME)

"""Many saved queries, tested against one article at a time."""

import re
from collections import defaultdict
from collections.abc import Mapping
from datetime import tzinfo
from functools import lru_cache

from matcher.errors import BadQueryError
from matcher.search.matching import Searchable, matches
from matcher.search.query import Node, entity_names, required_terms
from storage.matches import in_zone
from streams.query_parser import parse

parsed = lru_cache(maxsize=20_000)(parse)
_ALWAYS = ""  # in place of a term, for the queries that need none
# A phrase is matched only to be passed over. The parser reads the rest as a space, or as a word.
_MEANT_AS_OR = re.compile(r'(["“「][^"”」]*["”」])|(?:\s*(?:(?<!\d),|,(?!\d)|[，、;；]|(?<!\S)(?:[oO]r|/)(?!\S))\s*)+')


def with_or(query: str) -> str | None:
    """The query with OR between what reads as a list of alternatives; None if nothing does."""
    meant = _MEANT_AS_OR.sub(lambda found: found[1] or " OR ", query).removesuffix(" OR ")
    try:
        return meant if parsed(meant) != parsed(query) else None
    except BadQueryError:
        return None


class QueryIndex:
    """From terms to the queries that need them, so that an article is tested against few."""

    def __init__(self, queries: Mapping[int, str], zones: Mapping[int, tzinfo] | None = None) -> None:
        """`zones` has the zone in which a query's days and times are read, if that is not UTC."""
        self.trees: dict[int, Node] = {number: parsed(text) for number, text in queries.items()}
        self._zoned = self.trees | {number: in_zone(self.trees[number], zone) for number, zone in (zones or {}).items()}
        self.entity_names = {name for tree in self.trees.values() for name in entity_names(tree)}
        self._by_language: dict[str, dict[str, list[int]]] = {}

    def matching(self, article: Searchable) -> set[int]:
        """A date without a time is that day in every zone, so it is compared with the days as they were typed."""
        trees = self.trees if article.date_only else self._zoned
        by_term = self._by_term(article.language)
        candidates = set(by_term.get(_ALWAYS, ()))
        for term in filter(by_term.__contains__, article.entry.distinct_terms()):
            candidates.update(by_term[term])
        return {number for number in candidates if matches(trees[number], article)}

    def _by_term(self, language: str) -> dict[str, list[int]]:
        """Each language has its own, since it has its own stems."""
        if language not in self._by_language:
            by_term = defaultdict(list)
            for number, tree in self.trees.items():
                for term in required_terms(tree, language) or [_ALWAYS]:
                    by_term[term].append(number)
            self._by_language[language] = by_term
        return self._by_language[language]

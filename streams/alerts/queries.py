"""Many saved queries, tested against one article at a time."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from matcher.search.matching import Searchable, matches
from matcher.search.query import Node, entity_names, required_terms
from streams.query_parser import parse

parsed = lru_cache(maxsize=20_000)(parse)


class QueryIndex:
    """From terms to the queries that need them, so that an article is tested against few."""

    def __init__(self, queries: Mapping[int, str]) -> None:
        self.trees: dict[int, Node] = {number: parsed(text) for number, text in queries.items()}
        self.entity_names = {name for tree in self.trees.values() for name in entity_names(tree)}
        self._by_term: dict[str, list[int]] = defaultdict(list)
        self._always = []
        for number, tree in self.trees.items():
            if (terms := required_terms(tree)) is None:
                self._always.append(number)
            for term in terms or ():
                self._by_term[term].append(number)

    def matching(self, article: Searchable) -> set[int]:
        candidates = set(self._always)
        for term in filter(self._by_term.__contains__, article.terms):
            candidates.update(self._by_term[term])
        return {number for number in candidates if matches(self.trees[number], article)}

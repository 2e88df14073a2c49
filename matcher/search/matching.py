"""Tests one article against a query, and shows where it matched."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from matcher.search.query import And, Field, Node, Not, Or, Period, Text, leaves
from matcher.text.normalise import fold
from matcher.text.search_terms import (
    IDEOGRAPHS,
    Lookup,
    folded_article,
    folded_words,
    pairs_in,
    piece_pattern,
    stems_in,
)

_PASSAGE_CHARS = 200


class _Words:
    def __init__(self, folded: str) -> None:
        self.folded = folded

    @cached_property
    def stems(self) -> set[str]:
        return stems_in(self.folded)

    def hold(self, lookup: Lookup) -> bool:
        wanted = (*lookup.terms, *lookup.prefixes)
        return all(term in (self.folded if IDEOGRAPHS.match(term) else self.stems) for term in wanted)


@dataclass
class Searchable:
    """All that a query can ask of an article. Its text is analysed once, and only if a query needs it."""

    title: str
    text: str
    published_at: int | None = None
    fields: Collection[Field] = ()

    @cached_property
    def terms(self) -> set[str]:
        """As the index has them."""
        return self.words.stems.union(pairs_in(self.words.folded).split())

    @cached_property
    def words(self) -> _Words:
        return _Words(folded_article(self.title, self.text))

    @cached_property
    def title_words(self) -> _Words:
        return _Words(folded_words(self.title))


def matches(node: Node, article: Searchable) -> bool:
    match node:
        case Text(lookup, phrase, in_title):
            words = article.title_words if in_title else article.words
            return bool(phrase.search(words.folded)) if phrase else words.hold(lookup)
        case And(parts):
            return all(matches(part, article) for part in parts)
        case Or(parts):
            return any(matches(part, article) for part in parts)
        case Not(part):
            return not matches(part, article)
        case Period(since, until):
            at = article.published_at
            return at is not None and (since is None or since <= at) and (until is None or at <= until)
        case _:
            return node in article.fields


def spans(node: Node, text: str) -> list[tuple[int, int]]:
    """Where a tidy text has what the query asks for, in order."""
    texts = [leaf for leaf, wanted in leaves(node) if wanted and isinstance(leaf, Text)]
    patterns = [leaf.phrase.pattern for leaf in texts if leaf.phrase]
    patterns += [piece_pattern(piece) for leaf in texts if not leaf.phrase for piece in leaf.lookup.pieces]
    either = "|".join(dict.fromkeys(patterns))
    return [found.span() for found in re.finditer(either, fold(text), re.I)] if either else []


def passage(node: Node, text: str) -> str:
    """The stretch of an article's text around its first match, or else its start."""
    from matcher.text.display import tidy  # here, so that listing stories loads no numpy

    text = tidy(text)
    length = _PASSAGE_CHARS // (2 if IDEOGRAPHS.search(text[:200]) else 1)
    first, _ = next(iter(spans(node, text)), (0, 0))
    start = max(0, min(first - length // 4, len(text) - length))
    if start and " " in text[start : start + 15]:
        start = text.index(" ", start) + 1
    end = start + length
    if end < len(text) and " " in text[end - 15 : end + 1]:
        end = text.rindex(" ", 0, end + 1)
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")

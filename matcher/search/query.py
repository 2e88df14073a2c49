"""A parsed query, and what can be wrong with one. It knows no database, so it can be kept."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from matcher.errors import BadQueryError, translatable
from matcher.text.search_terms import Lookup, clauses, lookup_of, terms_within

Problem = Literal[
    "term", "quote", "unclosed", "unopened", "minus", "field", "date", "empty", "wildcard", "long", "deep", "many"
]
_FIELDS = "title, source, section, language, entity, since, until"
_PROBLEMS: dict[Problem, str] = {
    "term": translatable("a word or a phrase is missing"),
    "quote": translatable("this quotation mark is never closed"),
    "unclosed": translatable("this bracket is never closed"),
    "unopened": translatable("this bracket was never opened"),
    "minus": translatable("a minus must touch the word that it excludes"),
    "field": translatable("this is not a field ({fields}); put text in quotes"),
    "date": translatable("this is not an ISO 8601 date or time, such as 2025-03-01"),
    "empty": translatable("there is no word here to search for"),
    "wildcard": translatable("there are no wildcards; a word finds its other forms"),
    "long": translatable("a query may have {limit:,} characters at most"),
    "deep": translatable("a query may be nested {limit} deep at most"),
    "many": translatable("a query may have {limit} words and phrases at most"),
}
_SHOWN = 30  # characters on either side of the place


class QuerySyntaxError(BadQueryError):
    """A query is malformed. `position` is an offset into it."""

    def __init__(self, problem: Problem, query: str, position: int, limit: int = 0) -> None:
        start, end = max(0, position - _SHOWN), position + _SHOWN
        place = "…" * (start > 0) + f"{query[start:position]}▶{query[position:end]}" + "…" * (end < len(query))
        super().__init__(
            translatable("in the query, at character {character}: {cause}: {place}"),
            character=position + 1,
            cause=BadQueryError(_PROBLEMS[problem], limit=limit, fields=_FIELDS),
            place="".join(char if char.isprintable() else " " for char in place),
        )
        self.problem, self.query, self.position, self._limit = problem, query, position, limit

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (self.problem, self.query, self.position, self._limit)


FieldName = Literal["source", "section", "language", "entity"]


@dataclass(frozen=True, slots=True)
class Text:
    lookup: Lookup
    in_title: bool = False


@dataclass(frozen=True, slots=True)
class Field:
    name: FieldName
    value: str | int  # as it is stored; for an entity, any of its spellings


@dataclass(frozen=True, slots=True)
class Period:
    """Both ends are included. An undated article is in no period."""

    since: int | None = None
    until: int | None = None
    is_local: bool = False  # it names no zone, so its ends are times on the reader's clock, read as UTC


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Not:
    part: "Node"


Leaf = Text | Field | Period
Node = Leaf | And | Or | Not


def all_words(text: str) -> Text:
    """A plain search, in which nothing is syntax."""
    return Text(lookup_of(text))


def leaves(node: Node, wanted: bool = True) -> Iterator[tuple[Leaf, bool]]:
    """Each with whether it is asked for, rather than excluded."""
    if isinstance(node, And | Or):
        for part in node.parts:
            yield from leaves(part, wanted)
    elif isinstance(node, Not):
        yield from leaves(node.part, not wanted)
    else:
        yield node, wanted


def entity_names(node: Node) -> set[str]:
    return {str(leaf.value) for leaf, _ in leaves(node) if isinstance(leaf, Field) and leaf.name == "entity"}


def in_title(node: Node) -> Node | None:
    """A query for the titles that have the words asked for; None if it asks for no words."""
    if isinstance(node, Text):
        return Text(node.lookup, in_title=True)
    if not isinstance(node, And | Or):
        return None
    parts = tuple(filter(None, map(in_title, node.parts)))
    return type(node)(parts) if parts else None


def required_terms(node: Node, language: str) -> frozenset[str] | None:
    """Terms of which every matching article in this language has at least one; None if there are no such terms."""
    if isinstance(node, Text):
        runs = [terms_within(run) for clause in clauses(node.lookup, (language,))[:1] for run in clause]
        # A longer word is likely to be rarer.
        return frozenset(max(terms, key=len) for terms in runs) if runs and all(runs) else None
    if not isinstance(node, And | Or):
        return None
    known = [terms for part in node.parts if (terms := required_terms(part, language))]
    if isinstance(node, And):
        return min(known, key=lambda terms: (len(terms), -min(map(len, terms))), default=None)
    return frozenset().union(*known) if len(known) == len(node.parts) else None

"""A parsed query. It knows no database, so it can be kept."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from matcher.text.search_terms import Lookup, lookup_of

FieldName = Literal["source", "section", "language", "entity"]


@dataclass(frozen=True, slots=True)
class Text:
    """An article must hold all of the lookup and, where the index cannot tell, the phrase."""

    lookup: Lookup
    phrase: re.Pattern[str] | None = None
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


def required_terms(node: Node) -> frozenset[str] | None:
    """Index terms of which every matching article has at least one; None if there are no such terms."""
    if isinstance(node, Text) and node.lookup.terms:
        return frozenset([max(node.lookup.terms, key=len)])  # a longer word is likely to be rarer
    if not isinstance(node, And | Or):
        return None
    known = [terms for terms in map(required_terms, node.parts) if terms]
    if isinstance(node, And):
        return min(known, key=lambda terms: (len(terms), -min(map(len, terms))), default=None)
    return frozenset().union(*known) if len(known) == len(node.parts) else None

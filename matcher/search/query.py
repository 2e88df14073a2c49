"""A parsed query, and what can be wrong with one. It knows no database, so it can be kept."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from matcher.errors import BadQueryError
from matcher.text.search_terms import Lookup, lookup_of

Problem = Literal[
    "term", "quote", "unclosed", "unopened", "minus", "field", "date", "empty", "wildcard", "long", "deep", "many"
]
_FIELDS = "title, source, section, language, entity, since, until"
_WORDING: dict[Problem, tuple[str, str]] = {
    "term": ("a word or a phrase is missing", "缺少词语或短语"),
    "quote": ("this quotation mark is never closed", "引号没有闭合"),
    "unclosed": ("this bracket is never closed", "括号没有闭合"),
    "unopened": ("this bracket was never opened", "右括号没有对应的左括号"),
    "minus": ("a minus must touch the word that it excludes", "减号须紧贴要排除的词"),
    "field": (f"this is not a field ({_FIELDS}); put text in quotes", f"没有这个字段（{_FIELDS}）；普通文字请加引号"),
    "date": ("this is not an ISO 8601 date or time, such as 2025-03-01", "日期或时间须写成 2025-03-01 的形式"),
    "empty": ("there is no word here to search for", "这里没有可搜索的词"),
    "wildcard": ("there are no wildcards; a word finds its other forms", "不支持通配符；英文单词会自动匹配其词形变化"),
    "long": ("a query may have {:,} characters at most", "查询最多 {:,} 个字符"),
    "deep": ("a query may be nested {} deep at most", "查询最多嵌套 {} 层"),
    "many": ("a query may have {} words and phrases at most", "查询最多 {} 个词语或短语"),
}
_SHOWN = 30  # characters on either side of the place


class QuerySyntaxError(BadQueryError):
    """A query is malformed. `position` is an offset into it."""

    def __init__(self, problem: Problem, query: str, position: int, limit: int = 0) -> None:
        super().__init__()
        self.args = problem, query, position, limit
        self.problem, self.query, self.position, self._limit = problem, query, position, limit

    def __str__(self) -> str:
        return self.message("en")

    def message(self, language: str) -> str:
        at, (english, chinese) = self.position, _WORDING[self.problem]
        marked = f"{self.query[max(0, at - _SHOWN) : at]}▶{self.query[at : at + _SHOWN]}"
        place = "…" * (at > _SHOWN) + marked + "…" * (at + _SHOWN < len(self.query))
        place = "".join(char if char.isprintable() else " " for char in place)
        if language == "zh":
            return f"查询的第 {at + 1} 个字符处有误：{chinese.format(self._limit)}：{place}"
        return f"in the query, at character {at + 1}: {english.format(self._limit)}: {place}"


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

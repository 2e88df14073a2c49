"""The query language: from what a person typed to a tree. See docs/search.md."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from itertools import pairwise

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from matcher.errors import BadQueryError
from matcher.lang import declared
from matcher.search.query import And, Field, Node, Not, Or, Period, Problem, QuerySyntaxError, Text
from matcher.sections.names import listed_section
from matcher.text.search_terms import is_shouted_query, phrase_of
from storage.backends.sql import storable
from storage.outlets import outlet_id
from streams.times import seconds

MAX_CHARS = 2000
MAX_TERMS = 100
MAX_DEPTH = 10

_FIELDS = {name: name for name in ("title", "source", "section", "language", "entity", "since", "until")}
_FIELDS |= {name: field for each in declared() for name, field in each.wording.query_fields.items()}
_LANGUAGES = {name.lower(): each.code for each in declared() for name in each.names}
# One character for one, so that positions stay true.
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {ord("−"): ord("-")}
_TYPED = _HALF_WIDTH | dict.fromkeys(map(ord, "“”„「」『』"), ord('"'))

# Chinese is typed without spaces, so an operator also ends a word that it touches: 特斯拉OR比亚迪.
_HAN, _END = r"[\u3040-\u9fff]", r"(?![A-Za-z0-9]|[-.'&][A-Za-z0-9])"
_IN_WORD = rf'(?:(?!(?<={_HAN})(?:AND|OR|NOT){_END})[^\s()"|,;、。]|(?<=\d),(?=\d))'
_GRAMMAR = rf"""
?any: all (_OR all)*
?all: unit (_AND? unit)*
?unit: WORD | PHRASE | _OPEN any _CLOSE | (_NOT | _MINUS) unit -> negated | FIELD unit -> scoped

_OR.3: /OR{_END}|\|\|?/
_AND.3: /AND{_END}/
_NOT.3: /NOT{_END}/
_MINUS.3: /-(?=\S)/
_OPEN.3: "("
_CLOSE.3: ")"
PHRASE.3: /"[^"]*"/
FIELD.2: /(?i:{"|".join(_FIELDS)}):|[A-Za-z]+:(?=[\w"(])/
WORD.1: /(?={_IN_WORD}*?[^\W_]){_IN_WORD}+/
%ignore /[^\w"()|-]|_/
"""


def parse(text: str) -> Node:
    """Raises QuerySyntaxError."""
    if len(text) > MAX_CHARS:
        raise QuerySyntaxError("long", text, MAX_CHARS, MAX_CHARS)
    typed = storable(text).translate(_TYPED)
    try:
        tokens = _checked(text, _parser().lex(typed))
        return _node(text, _parser().parse(typed), "", _is_shouted(tokens))
    except UnexpectedCharacters as error:
        raise QuerySyntaxError("quote" if error.char == '"' else "minus", text, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        at = len(text.rstrip()) if error.token.type == "$END" else error.token.start_pos or 0
        raise QuerySyntaxError("term", text, at) from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="any", parser="lalr", lexer="basic")


def _is_shouted(tokens: Sequence[Token]) -> bool:
    """Whether bare words follow one another, all in capitals. Acronyms with an operator between them do not."""
    words = [each for each in tokens if each.type == "WORD"]
    in_a_row = (f"{a} {b}" for a, b in pairwise(tokens) if a.type == b.type == "WORD")
    return "".join(words).isupper() and any(map(is_shouted_query, in_a_row))


def _checked(text: str, tokens: Iterable[Token]) -> list[Token]:
    """The limits, and the brackets: the parser would point at the end, not at the one that is left open."""
    opened: list[int] = []
    read, terms, prefixes = [], 0, 0
    for token in tokens:
        read.append(token)
        at = token.start_pos or 0
        if token.type == "_OPEN":
            opened.append(at)
        elif token.type == "_CLOSE":
            if not opened:
                raise QuerySyntaxError("unopened", text, at)
            opened.pop()
        prefixes = prefixes + 1 if token.type in ("_NOT", "_MINUS", "FIELD") else 0
        terms += token.type in ("WORD", "PHRASE")
        if max(len(opened), prefixes) > MAX_DEPTH:
            raise QuerySyntaxError("deep", text, at, MAX_DEPTH)
        if terms > MAX_TERMS:
            raise QuerySyntaxError("many", text, at, MAX_TERMS)
    if opened:
        raise QuerySyntaxError("unclosed", text, opened[-1])
    return read


def _node(text: str, parsed: Tree[Token] | Token, field: str, shouted: bool) -> Node:
    """A field holds for all that is in its brackets."""
    if isinstance(parsed, Token):
        leaf = _leaf(field, parsed.strip('"').strip(), quoted=parsed.type == "PHRASE", shouted=shouted)
        if isinstance(leaf, str):
            raise QuerySyntaxError(leaf, text, parsed.start_pos or 0)
        return leaf
    if parsed.data == "scoped":
        name, inner = parsed.children
        assert isinstance(name, Token)
        if name[:-1].lower() not in _FIELDS:
            raise QuerySyntaxError("field", text, name.start_pos or 0)
        return _node(text, inner, _FIELDS[name[:-1].lower()], shouted)
    parts = tuple(_node(text, child, field, shouted) for child in parsed.children)
    if parsed.data == "negated":
        return parts[0].part if isinstance(parts[0], Not) else Not(parts[0])
    return And(parts) if parsed.data == "all" else Or(parts)


def _leaf(field: str, value: str, *, quoted: bool, shouted: bool) -> Node | Problem:
    if not any(map(str.isalnum, value)):
        return "empty"
    if "*" in value and not quoted:
        return "wildcard"
    match field:
        case "since" | "until":
            try:
                at = seconds(field, value, end=field == "until")
                is_local = datetime.fromisoformat(value).tzinfo is None
                return Period(None, at, is_local) if field == "until" else Period(at, None, is_local)
            except BadQueryError:
                return "date"
        case "source":
            return Field("source", outlet_id(value))
        case "section":
            return Field("section", listed_section(value) or "")
        case "language":
            return Field("language", _LANGUAGES.get(value.lower(), value.lower()))
        case "entity":
            return Field("entity", value)
    lookup = phrase_of(value, quoted=quoted, shouted=shouted and not quoted)
    return Text(lookup, field == "title") if lookup.phrases else "empty"

"""Tests one article against a query, and shows where it matched."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from matcher.lang import DEFAULT
from matcher.lang.searching import STEMMERS
from matcher.search.query import And, Field, Node, Not, Or, Period, Text, leaves
from matcher.text.normalise import fold
from matcher.text.search_terms import (
    BREAK,
    IDEOGRAPHS,
    PIECE,
    POSSESSIVE,
    UNACCENTED,
    Entry,
    Phrase,
    clauses,
    entry_of,
    index_terms,
    stem_tag,
    unaccented,
    without_variants,
)

_PASSAGE_CHARS = 200
_START_OF_FORMS = 3  # letters
_LONGEST_DOTTED = 6


@dataclass
class Searchable:
    """All that a query can ask of an article. Its text is analysed once, and only if a query needs it."""

    title: str
    text: str
    language: str
    published_at: int | None = None
    fields: Collection[Field] = ()
    date_only: bool = False

    @cached_property
    def entry(self) -> Entry:
        return entry_of(index_terms(self.title, self.text), self.language)


def matches(node: Node, article: Searchable) -> bool:
    match node:
        case Text(lookup, in_title):
            title, body = article.entry
            wanted = clauses(lookup, (article.language,))
            return all(
                any(f" {run} " in title or (not in_title and f" {run} " in body) for run in each) for each in wanted
            )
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
    """Where a tidy text has what the query asks for, in order. Its language is unknown, so any stemmer will do."""
    texts = [leaf for leaf, wanted in leaves(node) if wanted and isinstance(leaf, Text)]
    phrases = {phrase for leaf in texts for phrase in leaf.lookup.phrases}
    lower = without_variants(fold(text)).lower()  # folding has taken the dot from İ, so the length stays
    bare = unaccented(lower)
    origins = range(len(text) + 1) if len(bare) == len(lower) else _origins(lower)
    found = (span for phrase in phrases for span in _occurrences(phrase, text, bare, origins))
    joined: list[tuple[int, int]] = []
    for start, end in sorted(found):
        if joined and start < joined[-1][1]:
            start, earlier_end = joined.pop()
            end = max(end, earlier_end)
        joined.append((start, end))
    return joined


def _origins(lower: str) -> list[int]:
    return [*(at for at, char in enumerate(lower) for _ in UNACCENTED[ord(char)]), len(lower)]


def _occurrences(phrase: Phrase, text: str, bare: str, origins: Sequence[int]) -> Iterator[tuple[int, int]]:
    """`bare` is the text as the index folds it, and `origins` has each of its characters' offset in the text."""
    cased = any(phrase.needs_capitals(each, DEFAULT) for each in phrase.acronyms)
    for found in _pattern(phrase).finditer(bare):
        start, end = found.span()
        if start and _continues(bare[start - 1], bare[start]):
            continue
        while end < len(bare) and _continues(bare[end - 1], bare[end]):
            end += 1
        shown = text[origins[start] : origins[end]]
        is_whole = end == found.end() and not found.lastgroup
        if (is_whole or (phrase.word and _is_form(shown.lower(), phrase.word))) and not (cased and shown.islower()):
            yield origins[start], origins[end]


@lru_cache(1000)
def _pattern(phrase: Phrase) -> re.Pattern[str]:
    """For its tokens, or else for what other forms of its word start with."""
    pattern, before = "", ""
    for token in phrase.tokens.split():
        if token != BREAK:
            joined = IDEOGRAPHS.match(before) and IDEOGRAPHS.match(token)
            pattern += "" if joined or not before else rf"(?:{POSSESSIVE})?[\W_]*"
            pattern += (r"\.?" if len(token) <= _LONGEST_DOTTED else "").join(map(re.escape, token))
        before = token
    if phrase.word:
        pattern += f"|{re.escape(phrase.tokens[:_START_OF_FORMS])}(?P<start>)"
    return re.compile(pattern)


@lru_cache(10_000)
def _is_form(shown: str, word: str) -> bool:
    return not word.isdigit() and any(stem_tag(shown, code) == stem_tag(word, code) for code in STEMMERS)


def _continues(char: str, following: str) -> bool:
    """Whether both belong to one token."""
    if IDEOGRAPHS.search(char + following):
        return False
    return bool(PIECE.fullmatch(char + following) or (not char.isalnum() and PIECE.fullmatch(f"a{char}{following}")))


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

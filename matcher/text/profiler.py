"""Builds profiles."""

from functools import cache
from pathlib import Path

import numpy as np

from matcher.arrays import Array
from matcher.article import Article
from matcher.compiled import compiled
from matcher.lang import language
from matcher.text import marks as m
from matcher.text.digests import reads_as_digest
from matcher.text.headlines import negations
from matcher.text.normalise import GAP
from matcher.text.outlets import outlet_hashes
from matcher.text.profile import GRAM_TOKENS, MAX_SPELLING, MAX_TEXT_CHARS, MAX_TITLE_CHARS, Profile, spanned_text
from matcher.text.sentences import END, HASH, MARKS, START, split_sentences
from matcher.text.textrank import rank_words
from matcher.text.tokens import Tokenised

KEYWORDS = 24
_PHRASES = 8
_SPELLINGS = 12
_CLAIMS, _LONGEST_CLAIM = 2, 250  # the title and the lead, and characters of each
_FIRST_IDEOGRAPH = 0x3040


class Profiler:
    """For one thread at a time."""

    def __init__(self, dictionary: Path | None = None) -> None:
        self._analyser = cache(lambda code: language(code).analyser(dictionary))

    def __call__(self, article: Article) -> Profile:
        return self.profile(article, self.tokenise(article))

    def tokenise(self, article: Article) -> Tokenised:
        analyser = self._analyser(article.language)
        title, text = analyser.normalise(article.title[:MAX_TITLE_CHARS], article.text[:MAX_TEXT_CHARS])
        spanned = f"{title}\n{text}"
        plain = spanned.replace(GAP, "")
        return Tokenised(spanned, plain, len(title) - title.count(GAP), analyser.tokenise(plain))

    def profile(self, article: Article, tokenised: Tokenised) -> Profile:
        chars, origins, occurrences, sentence_ends, sentence_spans = _read(tokenised)
        terms, firsts, tokens = _numbered(np.sort(occurrences[:, HASH] << 16 | np.arange(len(occurrences))))
        marks = _term_marks(occurrences, tokens, len(terms))
        ranks = rank_words(tokens, sentence_ends, marks & m.TOPICAL != 0)
        order = np.lexsort((firsts, -ranks))[:KEYWORDS]
        keywords = order[ranks[order] > 0]
        headline_end = int(sentence_ends[0] or sentence_ends[:2][-1])
        spans, written = _original_spans(sentence_spans, origins), spanned_text(article.title, article.text)
        claims = [written[start:end][:_LONGEST_CLAIM] for start, end in spans[:_CLAIMS].tolist()]
        return Profile(
            terms=terms,
            tokens=tokens,
            sentence_ends=sentence_ends,
            sentence_spans=spans,
            keywords=keywords.astype(np.uint16),
            keyword_ranks=ranks[keywords].astype(np.float16),
            keyword_spans=_original_spans(occurrences[firsts[keywords], START:], origins),
            phrase_spans=_original_spans(_phrases(occurrences, tokens, keywords, len(terms)), origins),
            spellings=_spellings(occurrences, tokens, firsts, marks, chars),
            headline_grams=_distinct(_grams(occurrences[: min(headline_end, GRAM_TOKENS)], chars)),
            lead_grams=_distinct(_grams(occurrences[:GRAM_TOKENS], chars)),
            marks=marks,
            negations=np.array(list(map(negations, claims)), np.uint8),
            outlet=np.array(outlet_hashes(article), np.uint32),
            digest=np.array([reads_as_digest(article.title, article.text, article.language)], np.uint8),
        )

    def token_spans(self, article: Article) -> Array:
        """Where each of the profile's tokens stands."""
        _, origins, occurrences, _, _ = _read(self.tokenise(article))
        return _original_spans(occurrences[:, START:], origins)


def _read(tokenised: Tokenised) -> tuple[Array, Array, Array, Array, Array]:
    """The normalised characters, the original offset of each, and what `split_sentences` gives."""
    chars = np.frombuffer(tokenised.spanned.encode("utf-32-le"), np.uint32)
    origins = (chars != 0).nonzero()[0]
    return chars.take(origins), origins, *split_sentences(tokenised.rows, tokenised.title_length)


def _distinct(values: Array) -> Array:
    """As `np.unique`, which takes several times as long on so few."""
    values.sort()
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])


@compiled
def _numbered(placed: Array) -> tuple[Array, Array, Array]:
    """`np.unique` with its index and inverse, from sorted hashes that have their positions in the low 16 bits."""
    terms, firsts, tokens = (
        np.empty(len(placed), np.uint32),
        np.empty(len(placed), np.int64),
        np.empty(len(placed), np.uint16),
    )
    count = 0
    for each in placed:
        if count == 0 or each >> 16 != terms[count - 1]:
            terms[count], firsts[count] = each >> 16, each & 0xFFFF
            count += 1
        tokens[each & 0xFFFF] = count - 1
    return terms[:count].copy(), firsts[:count], tokens


@compiled
def _original_spans(spans: Array, origins: Array) -> Array:
    original = np.zeros((len(spans), 2), np.uint16)
    for i in range(len(spans)):
        if spans[i, 1] > spans[i, 0]:
            original[i, 0], original[i, 1] = origins[spans[i, 0]], origins[spans[i, 1] - 1] + 1
    return original


@compiled
def _term_marks(occurrences: Array, tokens: Array, terms: int) -> Array:
    seen = np.zeros(terms, np.int64)
    for i in range(len(tokens)):
        seen[tokens[i]] |= occurrences[i, MARKS]
    marks = np.empty(terms, np.uint8)
    for term in range(terms):
        mark = seen[term]
        if mark & m.LOWER_CASE:
            mark &= ~(m.NAME | m.MAYBE_NAME | m.PLACE)
        marks[term] = mark & m.TERM_MARKS & ~(m.MAYBE_NAME if mark & m.NAME else 0)
    return marks


@compiled
def _phrases(occurrences: Array, tokens: Array, keywords: Array, terms: int) -> Array:
    """For each top keyword, its first run of two or three top keywords side by side, else the word alone."""
    top = np.zeros(terms, np.bool_)
    for keyword in keywords[: 2 * _PHRASES]:
        top[keyword] = True
    words = np.flatnonzero(occurrences[:, MARKS] & m.CONTENT)
    spans = np.empty((_PHRASES, 2), np.int64)
    count = 0
    for keyword in keywords:
        if not top[keyword] or count == _PHRASES:
            continue
        best_first = best_last = -1
        for at in range(len(words)):
            if tokens[words[at]] != keyword:
                continue
            first = last = at
            while last - first < 2 and last + 1 < len(words) and top[tokens[words[last + 1]]]:
                if not _adjacent(occurrences, words[last], words[last + 1]):
                    break
                last += 1
            while last - first < 2 and first > 0 and top[tokens[words[first - 1]]]:
                if not _adjacent(occurrences, words[first - 1], words[first]):
                    break
                first -= 1
            if best_first < 0 or last > first:
                best_first, best_last = first, last
            if last > first:
                break
        for at in range(best_first, best_last + 1):
            top[tokens[words[at]]] = False
        spans[count, 0], spans[count, 1] = occurrences[words[best_first], START], occurrences[words[best_last], END]
        count += 1
    return spans[:count]


@compiled
def _adjacent(occurrences: Array, before: int, after: int) -> bool:
    return occurrences[after, START] - occurrences[before, END] == (occurrences[after, MARKS] & m.AFTER_SPACE != 0)


@compiled
def _lower(char: int) -> int:
    return char + 32 if 65 <= char <= 90 else np.int64(char)  # type: ignore[return-value]


@compiled
def _spellings(occurrences: Array, tokens: Array, firsts: Array, marks: Array, chars: Array) -> Array:
    """The first names that are long enough for a one-letter difference to be a variant and not another name."""
    rows = np.zeros((_SPELLINGS, MAX_SPELLING + 2), np.uint16)
    count = 0
    for i in range(len(tokens)):
        term, start, end = tokens[i], occurrences[i, START], occurrences[i, END]
        if firsts[term] != i or not marks[term] & (m.NAME | m.MAYBE_NAME):
            continue
        ideographs = chars[start] >= _FIRST_IDEOGRAPH
        if not (4 if ideographs else 6) <= end - start <= MAX_SPELLING or occurrences[i, MARKS] & m.ONE_SPELLING:
            continue
        letters = True
        for char in chars[start:end]:
            letters &= char >= 65
        if letters:
            rows[count, 0], rows[count, 1] = term, end - start
            for at in range(start, end):
                rows[count, 2 + at - start] = _lower(chars[at])
            count += 1
            if count == _SPELLINGS:
                break
    return rows[:count].copy()


@compiled
def _grams(occurrences: Array, chars: Array) -> Array:
    """Hashes of the ideograph pairs, and of the four-letter pieces of words, that start in these tokens."""
    grams = np.empty(len(occurrences) * MAX_SPELLING, np.uint16)
    count = 0
    for i in range(len(occurrences)):
        if not occurrences[i, MARKS] & m.CONTENT:
            continue
        start = occurrences[i, START]
        end = min(occurrences[i, END], start + MAX_SPELLING)
        if chars[start] >= _FIRST_IDEOGRAPH:
            size = 2
            end += end < len(chars) and chars[end] >= _FIRST_IDEOGRAPH
        else:
            size = 4
        for at in range(start, max(start + 1, end - size + 1)):
            value = 0
            for char in chars[at : min(at + size, end)]:
                value = (value * 40_503 + _lower(char)) % 65_521
            grams[count] = value
            count += 1
    return grams[:count]

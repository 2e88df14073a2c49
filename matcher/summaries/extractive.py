"""An event in short: key sentences and keywords, from a few of its articles."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.lang import any_wording, declared
from matcher.lang.base import MonthAndDay
from matcher.text import marks as m
from matcher.text.display import tidy
from matcher.text.document import COUNT, LEAD_WEIGHT, WEIGHT, Document
from matcher.text.profile import spanned_text
from matcher.text.textrank import rank

_SENTENCES_READ = 6
_KEYWORDS = 6
_CHARS_FOR_DATES = 3000
_VECTOR_TERMS = 48
_MAX_OVERLAP = 0.45
_BYTES = range(45, 420)  # of a sentence worth quoting; an ideograph is three, and says as much
_SUMMARY_BYTES = 560
_FINISHED = re.compile(r"[.。!！][\"'”’」)）]*$")
_DATELINE = any_wording(lambda wording: wording.datelines)
_REFERS_BACK = any_wording(lambda wording: wording.refers_back)


class Text(NamedTuple):
    title: str
    body: str
    document: Document


class EventSummary(NamedTuple):
    sentences: list[tuple[str, int]]  # each with the position of its article among those given
    keywords: list[str]
    vector: dict[int, float]  # the heaviest terms, at unit length
    days: set[MonthAndDay]  # that its texts mention


class _Sentence(NamedTuple):
    article: int
    number: int
    text: str
    terms: frozenset[int]


def days_mentioned(text: str) -> set[MonthAndDay]:
    """As the first language that finds any writes them."""
    return next(filter(None, (each.days_mentioned(text) for each in declared())), set())


def summarise_event(texts: Sequence[Text]) -> EventSummary:
    """The most central article comes first."""
    hashes = np.concatenate([text.document.terms for text in texts])
    stats = np.concatenate([text.document.stats for text in texts])
    terms, positions = np.unique(hashes, return_inverse=True)
    weights = np.bincount(positions, stats[:, WEIGHT] + stats[:, LEAD_WEIGHT], len(terms))
    heaviest = np.argsort(-weights, kind="stable")[:_VECTOR_TERMS]
    unit = weights[heaviest] / max(float(np.linalg.norm(weights[heaviest])), 1e-9)
    vector = dict(zip(terms[heaviest].tolist(), unit.tolist(), strict=True))
    days = days_mentioned(" ".join(text.body[:_CHARS_FOR_DATES] for text in texts))
    return EventSummary(_summary(texts, vector), _keywords(texts, vector), vector, days)


def rank_sentences(sentences: Sequence[frozenset[int]]) -> Array:
    """TextRank; an edge weighs two sentences' shared words over the sum of the logarithms of their lengths."""
    pairs = combinations(enumerate(sentences), 2)
    left, right, shared = np.array([(i, j, len(a & b)) for (i, a), (j, b) in pairs], np.int32).reshape(-1, 3).T.copy()
    logarithms = np.log([max(len(sentence), 2) for sentence in sentences])
    edges = left, right, shared / (logarithms[left] + logarithms[right])
    return rank(*edges, len(sentences))


def _sentences(texts: Sequence[Text]) -> list[_Sentence]:
    found = []
    for article, (title, body, document) in enumerate(texts):
        spanned, ends = spanned_text(title, body), document.sentence_ends.tolist()
        words = document.terms[document.tokens].tolist()
        for number, (start, end) in enumerate(document.profile.sentence_spans[1 : 1 + _SENTENCES_READ].tolist(), 1):
            text = tidy(spanned[start:end])
            text = text[dateline.end() :] if (dateline := _DATELINE.match(text)) else text
            terms = frozenset(words[ends[number - 1] : ends[number]])  # none, if it is boilerplate
            if len(terms) > 3 and len(text.encode()) in _BYTES and _FINISHED.search(text):
                found.append(_Sentence(article, number, text, terms))
    return found


def _summary(texts: Sequence[Text], vector: dict[int, float]) -> list[tuple[str, int]]:
    sentences = _sentences(texts)
    if not sentences:
        return []
    # News puts its point first, and a sentence that is off the event's subject is usually a site's furniture.
    merits = rank_sentences([sentence.terms for sentence in sentences]) * [
        (0.05 + sum(vector[term] ** 2 for term in sentence.terms if term in vector))
        * (0.5 if _REFERS_BACK.match(sentence.text) else 1)
        / sentence.number**0.5
        for sentence in sentences
    ]
    chosen: list[_Sentence] = []
    for at in np.argsort(-merits, kind="stable").tolist():
        sentence = sentences[at]
        overlaps = (len(sentence.terms & each.terms) / min(len(sentence.terms), len(each.terms)) for each in chosen)
        if max(overlaps, default=0) <= _MAX_OVERLAP:
            chosen.append(sentence)
        if len(chosen) == 3 or (
            len(chosen) == 2 and len((chosen[0].text + chosen[1].text).encode()) > _SUMMARY_BYTES / 2
        ):
            break
    articles = [each.article for each in chosen]  # that of the best sentence leads, and each keeps its own order
    chosen.sort(key=lambda each: (articles.index(each.article), each.number))
    return [(each.text, each.article) for each in chosen]


def _keywords(texts: Sequence[Text], vector: dict[int, float]) -> list[str]:
    """TextRank keywords and names that weigh much in the event; as a phrase where the texts repeat one."""
    merit: dict[int, float] = defaultdict(float)
    spelled: dict[int, str] = {}
    phrases: set[str] = set()
    for title, body, document in texts:
        profile, spanned, terms = document.profile, spanned_text(title, body), document.profile.keywords
        counts = document.stats[terms, COUNT]
        repeated = (np.minimum(counts, 3) + (document.marks[terms] & m.IN_HEADLINE != 0)) * (counts > 0)
        spans = profile.keyword_spans.tolist()
        for hashed, times, (start, end) in zip(profile.terms[terms].tolist(), repeated.tolist(), spans, strict=True):
            if times and hashed in vector:
                merit[hashed] += vector[hashed] * times
                spelled.setdefault(hashed, spanned[start:end])
        phrases.update(spanned[start:end].replace("\n", " ").lower() for start, end in profile.phrase_spans.tolist())
    # Bodies come before their titles, whose capitals mean nothing. Only İ would change length in lower case.
    everything = "".join(f" {text.body[:2000]} {text.title}" for text in texts).replace("\n", " ").replace("İ", "I")
    lowered = everything.lower()
    chosen: list[str] = []
    taken: list[str] = []

    def is_new(text: str) -> bool:
        return not any(text in part or part in text for part in taken)

    for hashed in sorted(merit, key=lambda hashed: -merit[hashed]):
        word = spelled[hashed].lower()
        if is_new(word):
            longer = [(lowered.count(each), each) for each in phrases if word in each != word and is_new(each)]
            count, phrase = max(longer, default=(0, word))
            best = phrase if count > 1 and 2 * count >= lowered.count(word) else word
            at = lowered.find(f" {best}") + 1 or lowered.find(best)
            found = everything[at : at + len(best)] if at >= 0 else spelled[hashed]
            chosen.append(tidy(found).removesuffix("'s").removesuffix("’s"))
            taken += best.split()
            if len(chosen) == _KEYWORDS:
                break
    return chosen

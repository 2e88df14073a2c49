"""An event in short: key sentences and keywords, from a few of its articles."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.text import marks as m
from matcher.text.display import tidy
from matcher.text.document import COUNT, LEAD_WEIGHT, WEIGHT, Document
from matcher.text.profile import spanned_text
from matcher.text.textrank import rank

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_MONTH = rf"({'|'.join(_MONTHS)})[a-z]{{0,6}}(?: ?\.)?"
_CHINESE = re.compile(r"(\d\d?)月(\d\d?)[日号]")
_ENGLISH = re.compile(rf"{_MONTH}(?: (\d\d?)\b)?")
_DAY_BEFORE = re.compile(r"\b(\d\d?) \Z")

MonthAndDay = tuple[int, int]


def days_mentioned(text: str) -> set[MonthAndDay]:
    if "月" in text:
        return {(int(month), int(day)) for month, day in _CHINESE.findall(text)}
    found = set()
    for month in _ENGLISH.finditer(text):
        before = _DAY_BEFORE.search(text, month.start() - 3, month.start())
        found |= {(_MONTHS.index(month[1]) + 1, int(day)) for day in (month[2], before and before[1]) if day}
    return found


_SENTENCES_READ = 6
_KEYWORDS = 6
_CHARS_FOR_DATES = 3000
_VECTOR_TERMS = 48
_MAX_OVERLAP = 0.45
_BYTES = range(45, 420)  # of a sentence worth quoting; a Chinese character is three, and says as much
_SUMMARY_BYTES = 560
_FINISHED = re.compile(r"[.。!！][\"'”’」)）]*$")
_DATELINE = re.compile(
    r"^[^。，,]{0,24}?(?:\d日[电讯]|[】\]])\s*(?:[(（][^)）]{0,30}[)）])?\s*(?:题[：:]\s*)?"
    r"|^[^。，,]{0,30}?[(（][^)）]{0,16}记者[^)）]{0,24}[)）]\s*|^[^。，,]{2,12}[报网闻]讯[ ，,：:]?"
    # With the byline that was run into it. Looking ahead for the bracket spares most sentences the search.
    r"|^(?=[^)]*\)).{0,160}?\b[A-Z]{3,}[\w., ]{0,24}\( ?[A-Z]\w+ ?\) ?(?:—|–|--?) "
    r"|^[A-Z][A-Za-z.,' ]{2,40}(?:\([\w-]+\))? ?(?:—|–|--|- ) ?"
)
_LEANS_BACK = re.compile(
    r"(?:He|She|They|It|This|That|But|And|However)\b|[他她它这但而也“\"]|对此|此外|其中|同时|然而|因此"
)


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
    """TextRank; two sentences are linked by their shared words over the sum of the logarithms of their lengths."""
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
        * (0.5 if _LEANS_BACK.match(sentence.text) else 1)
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

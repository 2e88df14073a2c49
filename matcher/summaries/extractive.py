"""An event in short: key sentences and keywords, from a few of its articles."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY
from matcher.lang import declared
from matcher.lang.base import MonthAndDay
from matcher.summaries.sentences import refers_back, whole_sentences
from matcher.text import marks as m
from matcher.text.display import tidy
from matcher.text.document import COUNT, LEAD_WEIGHT, WEIGHT, Document
from matcher.text.headlines import bait, corrected, is_prospect
from matcher.text.profile import MAX_TITLE_CHARS, spanned_text
from matcher.text.textrank import rank

_SENTENCES_READ = 6
_KEYWORDS = 6
_CHARS_FOR_DATES = 3000
_VECTOR_TERMS = 48
_MAX_OVERLAP = 0.45
_OPENING = 2  # sentences; a later one must share more with the headline to open a summary
_FULL_MATCH = 10  # terms of the headline; the shares below are of no more than these
_SOME, _MUCH = 0.25, 0.4  # shares of the headline's terms, in a sentence that is on its matter
_OWN_LEAD = 0.3  # what a sentence gains, as a share, by opening the article that gave the headline
_LAST_RESORT = 0.01  # or instead, if it seems to need a sentence before it
_SAME_MOMENT = DAY // 2
_SUMMARY_BYTES = 560

Mentions = Callable[[str], object]  # whether a text has what a query asks for


class Text(NamedTuple):
    title: str
    body: str
    document: Document
    time: int | None = None


class EventSummary(NamedTuple):
    sentences: list[tuple[str, int]]  # each with the position of its article among those given
    keywords: list[str]
    vector: dict[int, float]  # the heaviest terms, at unit length
    days: set[MonthAndDay]  # that its texts mention


class _Sentence(NamedTuple):
    article: int
    numbers: range
    text: str
    terms: frozenset[int]
    opening: float  # how well it would open the summary; 0 if it cannot
    can_add: bool  # it can follow a sentence of another article
    is_wanted: bool  # it mentions the query


def days_mentioned(text: str) -> set[MonthAndDay]:
    """As the first language that finds any writes them."""
    return next(filter(None, (each.days_mentioned(text) for each in declared())), set())


def summarise_event(
    texts: Sequence[Text], mentions: Mentions | None = None, spare: Iterable[Text] = ()
) -> EventSummary:
    """The most central article comes first. With `mentions`, the summary has such a sentence if any article has.

    The `spare` articles are read only if no sentence of `texts` can stand first.
    """
    hashes = np.concatenate([text.document.terms for text in texts])
    stats = np.concatenate([text.document.stats for text in texts])
    terms, positions = np.unique(hashes, return_inverse=True)
    weights = np.bincount(positions, stats[:, WEIGHT] + stats[:, LEAD_WEIGHT], len(terms))
    heaviest = np.argsort(-weights, kind="stable")[:_VECTOR_TERMS]
    unit = weights[heaviest] / max(float(np.linalg.norm(weights[heaviest])), 1e-9)
    vector = dict(zip(terms[heaviest].tolist(), unit.tolist(), strict=True))
    days = days_mentioned(" ".join(text.body[:_CHARS_FOR_DATES] for text in texts))
    read, sentences = texts, list(_sentences(texts, mentions))
    if not any(each.is_wanted or each.opening > _LAST_RESORT for each in sentences) and (more := list(spare)):
        sentences = list(_sentences(read := [*texts, *more], mentions))
    return EventSummary(_summary(sentences, read, vector), _keywords(texts, vector), vector, days)


def rank_sentences(sentences: Sequence[frozenset[int]]) -> Array:
    """TextRank; an edge weighs two sentences' shared words over the sum of the logarithms of their lengths."""
    pairs = combinations(enumerate(sentences), 2)
    left, right, shared = np.array([(i, j, len(a & b)) for (i, a), (j, b) in pairs], np.int32).reshape(-1, 3).T.copy()
    logarithms = np.log([max(len(sentence), 2) for sentence in sentences])
    edges = left, right, shared / (logarithms[left] + logarithms[right])
    return rank(*edges, len(sentences))


def _sentences(texts: Sequence[Text], mentions: Mentions | None) -> Iterator[_Sentence]:
    """Each article's opening ones, and the first that mention the query, wherever they stand.

    The first article's headline stands above the summary, so the others offer only what is on its matter and not stale.
    """
    headline, lead = texts[0].title[:MAX_TITLE_CHARS], texts[0].document
    matter = frozenset(lead.terms[lead.tokens[: lead.sentence_ends[0]]].tolist())
    for article, (title, body, document, _) in enumerate(texts):
        own = title[:MAX_TITLE_CHARS]
        if article and headline and corrected(own, [own, headline]) != own:
            continue
        ends, words = document.sentence_ends.tolist(), document.terms[document.tokens].tolist()
        whole, wanted = whole_sentences(title, body, document.profile), 0
        for place, (text, numbers) in enumerate(whole if mentions else islice(whole, _SENTENCES_READ)):
            terms = frozenset(words[ends[numbers[0] - 1] : ends[numbers[-1]]])  # none, if it is boilerplate
            is_wanted = bool(mentions and mentions(text))
            if len(terms) > 3 and (is_wanted or place < _SENTENCES_READ):
                share = min(len(terms & matter) / min(len(matter), _FULL_MATCH), 1) if matter else 1
                is_stale = article > 0 and bool(headline) and is_prospect(text) and not is_prospect(headline)
                is_apt = not is_stale and not refers_back(text)
                least = _SOME if place < _OPENING else _MUCH
                opening = share / (1 + min(place, _OPENING)) if is_apt and share >= least else 0
                # A lead is on its own headline's matter even if it has other words for it.
                if article == place == 0 and (is_apt or numbers[0] == 1):
                    opening += _OWN_LEAD if is_apt else _LAST_RESORT
                can_add = is_apt and not place and share >= _MUCH and not bait(own)
                yield _Sentence(article, numbers, text, terms, opening, can_add, is_wanted)
                wanted += is_wanted
            if wanted and place >= _SENTENCES_READ:
                break


def _summary(sentences: Sequence[_Sentence], texts: Sequence[Text], vector: dict[int, float]) -> list[tuple[str, int]]:
    """A passage of one article, and then the leads of others that tell of the same moment."""
    if not (openers := [each for each in sentences if each.is_wanted] or [each for each in sentences if each.opening]):
        return []
    chosen = [first := max(openers, key=lambda each: (each.opening, not refers_back(each.text)))]
    # News puts its point first, and a sentence that is off the event's subject is usually a site's furniture.
    merits = rank_sentences([sentence.terms for sentence in sentences]) * [
        (0.05 + sum(vector[term] ** 2 for term in sentence.terms if term in vector)) / sentence.numbers[0] ** 0.5
        for sentence in sentences
    ]
    ranked = [sentences[at] for at in np.argsort(-merits, kind="stable").tolist()]

    def fits(sentence: _Sentence) -> bool:
        overlaps = (len(sentence.terms & each.terms) / min(len(sentence.terms), len(each.terms)) for each in chosen)
        if max(overlaps) > _MAX_OVERLAP:
            return False
        if sentence.article != first.article:
            return sentence.can_add and _is_same_moment(texts[first.article].time, texts[sentence.article].time)
        own = [each.numbers for each in chosen if each.article == first.article]
        precedes = sentence.opening > 0 and sentence.numbers.stop == first.numbers[0]
        return precedes or any(numbers.stop == sentence.numbers[0] for numbers in own)

    while len(chosen) < 2 + (sum(len(each.text.encode()) for each in chosen[:2]) <= _SUMMARY_BYTES / 2):
        if (best := next(filter(fits, ranked), None)) is None:
            break
        chosen.append(best)
    chosen.sort(key=lambda each: (each.article != first.article, each.numbers[0]))
    return [(each.text, each.article) for each in chosen]


def _is_same_moment(time: int | None, other: int | None) -> bool:
    """An earlier report may be a preview or have an old count, and a much later one tells of what came next."""
    return time is None or other is None or 0 <= other - time <= _SAME_MOMENT


def _keywords(texts: Sequence[Text], vector: dict[int, float]) -> list[str]:
    """TextRank keywords and names that weigh much in the event; as a phrase where the texts repeat one."""
    merit: dict[int, float] = defaultdict(float)
    spelled: dict[int, str] = {}
    phrases: set[str] = set()
    for title, body, document, _ in texts:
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

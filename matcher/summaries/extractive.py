"""An event in short: key sentences and keywords, from a few of its articles."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from matcher.lang import declared
from matcher.lang.base import MonthAndDay
from matcher.summaries.passages import GOOD, Mentions, Text, best_passage
from matcher.text import marks as m
from matcher.text.display import tidy
from matcher.text.document import COUNT, LEAD_WEIGHT, WEIGHT
from matcher.text.profile import spanned_text

_KEYWORDS = 6
_CHARS_FOR_DATES = 3000
_VECTOR_TERMS = 48


class EventSummary(NamedTuple):
    sentences: list[tuple[str, int]]  # each with the position of its article among those given
    keywords: list[str]
    vector: dict[int, float]  # the heaviest terms, at unit length
    days: set[MonthAndDay]  # that its texts mention


def days_mentioned(text: str) -> set[MonthAndDay]:
    """As the first language that finds any writes them."""
    return next(filter(None, (each.days_mentioned(text) for each in declared())), set())


def summarise_event(
    texts: Sequence[Text], mentions: Mentions | None = None, spare: Iterable[Text] = ()
) -> EventSummary:
    """The most central article comes first. With `mentions`, the summary has such a sentence if any article has.

    The `spare` articles are read only if no passage of `texts` tells the headline's news well.
    """
    hashes = np.concatenate([text.document.terms for text in texts])
    stats = np.concatenate([text.document.stats for text in texts])
    terms, positions = np.unique(hashes, return_inverse=True)
    weights = np.bincount(positions, stats[:, WEIGHT] + stats[:, LEAD_WEIGHT], len(terms))
    heaviest = np.argsort(-weights, kind="stable")[:_VECTOR_TERMS]
    unit = weights[heaviest] / max(float(np.linalg.norm(weights[heaviest])), 1e-9)
    vector = dict(zip(terms[heaviest].tolist(), unit.tolist(), strict=True))
    days = days_mentioned(" ".join(text.body[:_CHARS_FOR_DATES] for text in texts))
    passage = best_passage(texts, mentions)
    if not (passage and (passage.is_wanted or passage.merit >= GOOD)) and (more := list(spare)):
        passage = best_passage([*texts, *more], mentions)
    sentences = [(each, passage.article) for each in passage.sentences] if passage else []
    return EventSummary(sentences, _keywords(texts, vector), vector, days)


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

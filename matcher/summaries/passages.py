"""The passage that tells a headline's news: adjoining sentences of one of the event's articles."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import combinations, islice
from math import hypot, log, log1p
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY
from matcher.summaries.sentences import refers_back, whole_sentences
from matcher.text import marks as m
from matcher.text.document import IDF, Document
from matcher.text.headlines import corrected
from matcher.text.profile import MAX_TITLE_CHARS
from matcher.text.textrank import rank

_SENTENCES_READ = 8
_FULL_MATCH = 10  # terms; a longer headline says more than one sentence can
# A passage's merit is the log odds that it tells the news. The weights are rounded from a logistic regression.
_BIAS = -2.6
_SAYS_WHAT_HAPPENED, _AGREES_WITH_REPORTS, _UNDER_LIKE_HEADLINE, _CENTRAL = 2.0, 1.6, 1.4, 1.1
_FURTHER_DOWN, _APART_IN_TIME, _DEPENDENT, _SECOND_SENTENCE = -1.5, -0.6, -2.2, -0.2
_MOST_CENTRAL = 1.5  # times the mean
_LEAST, GOOD = -1.2, 1.5  # merits: to be shown at all, and to spare the reading of more articles
_BORNE_OUT = 0.3  # the share of a further sentence's terms that the event's texts have elsewhere
_UNKNOWN = 0.5  # the agreement with an article that has no headline
_SAME_MOMENT = DAY // 4
_SUMMARY_BYTES = 560

Mentions = Callable[[str], object]  # whether a text has what a query asks for


class Text(NamedTuple):
    title: str
    body: str
    document: Document
    time: int | None = None


class Passage(NamedTuple):
    is_wanted: bool  # it mentions the query
    merit: float
    article: int
    sentences: list[str]


class _Sentence(NamedTuple):
    article: int
    place: int
    text: str
    terms: frozenset[int]
    is_wanted: bool


def best_passage(texts: Sequence[Text], mentions: Mentions | None) -> Passage | None:
    """The first article's headline stands above it. With `mentions`, it has such a sentence if any article has."""
    sentences = list(_sentences(texts, mentions))
    if not sentences:
        return None
    merit, central = _Merit(texts), rank_sentences([each.terms for each in sentences])
    weighed = [
        (sentences[at].is_wanted, merit(sentences[at : at + size], central[at]), -at, size)
        for at in range(len(sentences))
        for size in range(1, 2 + _is_followed(sentences, at))
    ]
    is_wanted, best, start, size = max(weighed)
    if not is_wanted and best < _LEAST:
        return None
    start = -start
    # A second sentence takes its subject from the lead, even where its wording does not show it.
    if start and not is_wanted and _is_followed(sentences, start - 1) and sentences[start - 1].place == 1:
        start, size = start - 1, size + 1
    chosen = _continued(sentences, start, size, texts)
    return Passage(is_wanted, best, chosen[0].article, [each.text for each in chosen])


def rank_sentences(sentences: Sequence[frozenset[int]]) -> Array:
    """TextRank; an edge weighs two sentences' shared words over the sum of the logarithms of their lengths."""
    pairs = combinations(enumerate(sentences), 2)
    left, right, shared = np.array([(i, j, len(a & b)) for (i, a), (j, b) in pairs], np.int32).reshape(-1, 3).T.copy()
    logarithms = np.log([max(len(sentence), 2) for sentence in sentences])
    edges = left, right, shared / (logarithms[left] + logarithms[right])
    return rank(*edges, len(sentences))


def _sentences(texts: Sequence[Text], mentions: Mentions | None) -> Iterator[_Sentence]:
    """Each article's opening ones, and the first that mention the query, wherever they stand."""
    for article, text in enumerate(texts):
        if article and _is_overtaken(text, texts[0]):
            continue
        document = text.document
        ends, words = document.sentence_ends.tolist(), document.terms[document.tokens].tolist()
        whole, wanted = whole_sentences(text.title, text.body, document.profile), 0
        for read, (sentence, numbers, place) in enumerate(whole if mentions else islice(whole, _SENTENCES_READ)):
            terms = frozenset(words[ends[numbers[0] - 1] : ends[numbers[-1]]])  # none, if it is boilerplate
            is_wanted = bool(mentions and mentions(sentence))
            if len(terms) > 3 and (is_wanted or read < _SENTENCES_READ):
                yield _Sentence(article, place, sentence, terms, is_wanted)
                wanted += is_wanted
            if wanted and read >= _SENTENCES_READ:
                break


def _is_overtaken(text: Text, lead: Text) -> bool:
    own, headline = text.title[:MAX_TITLE_CHARS], lead.title[:MAX_TITLE_CHARS]
    is_later = text.time is not None and lead.time is not None and text.time > lead.time
    return bool(headline) and not is_later and corrected(own, [own, headline]) != own


def _is_followed(sentences: Sequence[_Sentence], at: int) -> bool:
    """Whether the next one stands right after it in its article."""
    own, following = sentences[at], sentences[at + 1 : at + 2]
    return any(each.article == own.article and each.place == own.place + 1 for each in following)


class _Headline:
    """Its terms, of which the rare ones weigh more."""

    def __init__(self, document: Document) -> None:
        rows = np.unique(document.tokens[: document.sentence_ends[0]])
        terms, weights = document.terms[rows].tolist(), np.sqrt(document.stats[rows, IDF]).tolist()
        self._weights: dict[int, float] = dict(zip(terms, weights, strict=True))
        self._needed = min(_FULL_MATCH / max(len(terms), 1), 1)
        self.terms = frozenset(terms)
        # Background has a headline's names too, and lacks what is said of them.
        self.said = frozenset(document.terms[rows[document.marks[rows] & m.NAME == 0]].tolist()) or self.terms

    def share(self, part: Set[int], terms: Set[int]) -> float:
        """How much of that part of it is among `terms`."""
        whole = self._needed * sum(self._weights[each] for each in part)
        return min(sum(self._weights[each] for each in part & terms) / whole, 1) if whole else _UNKNOWN

    def cosine(self, other: "_Headline") -> float:
        lengths = hypot(*self._weights.values()) * hypot(*other._weights.values())
        shared = sum(self._weights[each] * other._weights[each] for each in self.terms & other.terms)
        return shared / lengths if lengths else _UNKNOWN


class _Merit:
    """An event may hold reactions and previews, so a report counts by how like the title its own headline is."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self._times, self._headlines = [text.time for text in texts], [_Headline(text.document) for text in texts]
        self._likeness = [self._headlines[0].cosine(each) for each in self._headlines]

    def __call__(self, passage: Sequence[_Sentence], centrality: float) -> float:
        first, terms = passage[0], frozenset[int]().union(*(each.terms for each in passage))
        title, times = self._headlines[0], (self._times[0], self._times[first.article])
        told = (
            like * each.share(each.terms, terms) for like, each in zip(self._likeness, self._headlines, strict=True)
        )
        apart = 0 if times[0] is None or times[1] is None else abs(times[0] - times[1])
        return (
            _BIAS
            + _SAYS_WHAT_HAPPENED * title.share(title.said, terms)
            + _AGREES_WITH_REPORTS * sum(told) / sum(self._likeness)
            + _UNDER_LIKE_HEADLINE * self._likeness[first.article]
            + _CENTRAL * min(centrality, _MOST_CENTRAL)
            + _FURTHER_DOWN * log(first.place)
            + _APART_IN_TIME * log1p(apart / _SAME_MOMENT)
            + _DEPENDENT * refers_back(first.text)
            + _SECOND_SENTENCE * (len(passage) - 1)
        )


def _continued(sentences: Sequence[_Sentence], start: int, size: int, texts: Sequence[Text]) -> Sequence[_Sentence]:
    """A sentence whose words occur nowhere else in the event's texts is usually an aside, or a site's furniture."""
    uses = Counter(term for text in texts for term in text.document.terms[text.document.tokens].tolist())
    while size < 3 and _is_followed(sentences, start + size - 1):
        chosen, following = sentences[start : start + size], sentences[start + size]
        is_full = size == 2 and sum(len(each.text.encode()) for each in chosen) > _SUMMARY_BYTES / 2
        if is_full or sum(uses[term] > 1 for term in following.terms) < _BORNE_OUT * len(following.terms):
            break
        size += 1
    return sentences[start : start + size]

"""Turns labelled data into streams for rollouts: as they are, crowded, thinned, by topic, and with fields withheld."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from math import isnan
from typing import Any

import numpy as np

from matcher.archive import KeyedProfile
from matcher.article import DAY, Article, Level
from matcher.text import marks as m
from matcher.text.document import LEAD_WEIGHT, Vectoriser
from matcher.text.outlets import outlet_hashes
from matcher.text.profile import Profile, spanned_text
from matcher.text.profiler import Profiler
from matcher.training.labels import UNKNOWN, Corpus, Labelled, Target, relation

_MIN_CHANGED_WEIGHT = 0.15  # with less, the negative would still be about the same subject
_NAMED = m.NAME | m.TOPICAL


class NegativeMaker:
    def __init__(
        self, articles: Sequence[Article], profiler: Profiler, vectoriser: Vectoriser, rng: random.Random
    ) -> None:
        self._profiler, self._vectoriser, self._rng = profiler, vectoriser, rng
        self._names: dict[int, list[str]] = {0: [], m.PLACE: []}
        for article in rng.sample(list(articles), min(len(articles), 500)):
            profile, text = profiler(article), spanned_text(article.title, article.text)
            for term, (start, end) in zip(profile.keywords, profile.keyword_spans, strict=True):
                if profile.marks[term] & m.NAME:
                    self._names[profile.marks[term] & m.PLACE].append(text[start:end])

    def __call__(self, article: Article) -> Article | None:
        """None for an article whose subject does not lie in its names."""
        document = self._vectoriser(self._profiler(article), None)
        names = [term for term, mark in enumerate(document.marks.tolist()) if mark & _NAMED == _NAMED]
        weight = document.stats[:, LEAD_WEIGHT] ** 2
        leading = [term for term in names if document.marks[term] & m.IN_HEADLINE]
        # An article that opens with a place is about that place, however common its name.
        opens_with_place = len(leading) and document.marks[document.tokens[0]] & m.PLACE
        if opens_with_place and self._rng.random() < 0.5:
            changed = [term for term in names if document.marks[term] & m.PLACE]
        else:
            changed = [term for term in names if term in leading or self._rng.random() < 0.7]
        if not (leading and self._names[0] and (opens_with_place or weight[changed].sum() >= _MIN_CHANGED_WEIGHT)):
            return None
        stand_ins = {
            term: self._rng.choice(self._names[document.marks[term] & m.PLACE] or self._names[0]) for term in changed
        }

        text, pieces, done = spanned_text(article.title.replace("\n", " "), article.text), [], 0
        spans = self._profiler.token_spans(article).tolist()
        for term, (start, end) in zip(document.profile.tokens.tolist(), spans, strict=True):
            if term in stand_ins:
                pieces += [text[done:start], stand_ins[term].upper() if text[start:end].isupper() else stand_ins[term]]
                done = end
        title, _, body = re.sub(r"\d[\d,.]*\d|\d", self._other_number, "".join([*pieces, text[done:]])).partition("\n")
        return replace(article, id=f"negative of {article.id}", title=title, text=body)

    def _other_number(self, number: re.Match[str]) -> str:
        """Years and days of the month often stay, as they do between two items of one day."""
        if re.fullmatch(r"(19|20)\d\d|[12]?\d", number[0]) and self._rng.random() < 0.6:
            return number[0]
        return re.sub(r"\d", lambda _: self._rng.choice("123456789"), number[0])


_STREAM_SIZE = 2000
_CROWDED_STREAM_SIZE = 5000
_SMALL_CORPUS = 1000
_MOST_SPARSE, _LONGEST_CLUSTER = 4000, 100  # articles
_CROWDED_DAY = 60  # labelled articles a day, once their clusters are moved together
_LEAST_TOPIC, _TOPIC_SIZES, _TOPIC_STREAMS = 12, (20, 50, 250), 10
_MEMBERS_COMPARED = 12
_NEGATIVE_SHARE = 0.25
_ENLARGED_SHARE = 0.12
_SENTENCE = re.compile(r".+?(?:[。！？\n]+|[.!?]\s+|$)", re.S)


@dataclass(slots=True)
class Stream:
    """`entries[i]` is what the matcher sees, with key i; `truth[i]` has the labels and the true date."""

    corpus: str
    view: str
    language: str
    levels: list[Level]
    truth: list[Labelled]
    entries: list[KeyedProfile]
    dense: bool
    unsure_days: float
    word_vectors: bool = True  # most languages have none, so some streams are shown without

    def known(self, keys: Sequence[int]) -> Sequence[int]:
        """Those that say anything of whether they match."""
        return [key for key in keys if self.truth[key].is_labelled] if self.dense else keys

    def target(self, level: Level, first: Sequence[int], second: Sequence[int]) -> Target:
        """The share of pairs across two groups that match, where at least half are known."""
        first, second = (group[:: 1 + len(group) // _MEMBERS_COMPARED] for group in (first, second))
        undated = self.entries[first[0]].time is None
        relations = [relation(self.truth[a], self.truth[b], self.unsure_days, undated) for a in first for b in second]
        story = _known_mean([story for _, story in relations])
        # Counting only the zeros that follow from the story would teach that such clusters are never one event.
        if level == "story" or all(isnan(event) for event, _ in relations):
            return UNKNOWN, story
        return _known_mean([0 if story == 0 else event for event, story in relations]), story


def _known_mean(values: Sequence[float]) -> float:
    known = [value for value in values if not isnan(value)]
    return sum(known) / len(known) if 2 * len(known) >= len(values) else UNKNOWN


Shown = tuple[Labelled, Article]  # the truth, and the article as shown


def crowd(items: Sequence[Shown], feed: Sequence[Article], each: float, rng: random.Random) -> list[Shown]:
    """Mix in `each` feed articles per item, each with the date of some item, in time order where there is one."""
    places = [(float(at), item) for at, item in enumerate(items)]
    for article in rng.sample(list(feed), min(len(feed), round(each * len(items)))):
        at = rng.randrange(len(items))
        moved = replace(article, published_at=items[at][1].published_at)
        places.append((at + rng.uniform(-0.5, 0.5), (Labelled(article), moved)))
    return [item for _, item in sorted(places, key=lambda place: place[0])]


def _by_cluster(items: Sequence[Labelled], level: Level = "story") -> list[list[Labelled]]:
    clusters = defaultdict(list)
    for item in items:
        clusters[item.label(level) or item.event or item.article.id].append(item)
    return list(clusters.values())


def _in_arrival_order(items: list[Shown], rng: random.Random) -> list[Shown]:
    rng.shuffle(items)
    return sorted(items, key=lambda item: item[1].published_at or 0)


class StreamMaker:
    def __init__(
        self,
        language: str,
        feed: Sequence[Article],
        profiler: Profiler,
        vectoriser: Vectoriser,
        seed: int,
        unsure_days: float = 0,
    ) -> None:
        self._unsure_days = unsure_days
        self._language, self._feed, self._profiler, self._vectoriser = language, feed, profiler, vectoriser
        self._rng = random.Random(seed)
        self._profiles: dict[tuple[str, str], Profile] = {}

    def plain(self, corpus: Corpus) -> Stream:
        return self.stream(corpus, "plain", [(item, item.article) for item in self._own(corpus)])

    def varied(self, corpus: Corpus) -> Iterator[Stream]:
        """Every view of the corpus. A small one is dealt several times, thinned differently each time."""
        items = self._sampled(self._own(corpus))
        if not items:
            return
        yield from self.topics(corpus)
        negative_of = NegativeMaker(
            [*(item.article for item in items), *self._feed], self._profiler, self._vectoriser, self._rng
        )
        for deal in range(3 if len(items) < _SMALL_CORPUS else 1):
            kept = [item for item in items if self._rng.random() < (1, 0.6, 0.3)[deal]]
            for part in self._parts(kept):
                yield self.stream(corpus, "plain", _in_arrival_order([(i, i.article) for i in part], self._rng))
            for part in self._parts(kept):
                shown = _in_arrival_order(
                    [(item, self._withhold(item.article, 0.2)) for item in self._enlarged(part)], self._rng
                )
                undated = [(item, replace(article, published_at=None)) for item, article in shown]
                stream = self.stream(corpus, "undated", crowd(undated, self._feed, 0.3, self._rng))
                yield replace(stream, word_vectors=deal != 1)
            for part in self._parts(kept, _CROWDED_STREAM_SIZE):
                shown = crowd(self._moved_together(self._enlarged(part)), self._feed, 1.5, self._rng)
                yield self.stream(corpus, "crowded", self._with_negatives(shown, negative_of))

    def topics(self, corpus: Corpus) -> Iterator[Stream]:
        """A few large stories and nothing else, each over weeks, as in an archive that was collected by topic."""
        dated = [item for item in self._own(corpus) if item.story and item.article.published_at is not None]
        stories = [story for story in _by_cluster(dated) if len(story) >= _LEAST_TOPIC]
        for _ in range(min(len(stories) // 4, _TOPIC_STREAMS)):
            drawn = self._rng.choices(range(len(stories)), list(map(len, stories)), k=self._rng.randint(4, 14))
            joined, titled = self._rng.choice((0, 500, 1500)), self._rng.random() < 0.5
            shown = [each for at in sorted(set(drawn)) for each in self._over_weeks(stories[at], joined, titled)]
            yield self.stream(corpus, "topics", _in_arrival_order(shown, self._rng))

    def _over_weeks(self, story: list[Labelled], length: int, titled: bool) -> list[Shown]:
        """A stretch of the story, spread over some weeks. Short items are joined into texts of about this length."""
        articles: list[Article] = []
        for article, *_ in story:
            if articles and len(articles[-1].text) < length:
                text = "\n".join([articles[-1].text, article.title, article.text])
                articles[-1] = replace(articles[-1], text=text)
            else:
                articles.append(article)
        count = min(len(articles), self._rng.choice(_TOPIC_SIZES))
        first, start, days = self._rng.randint(0, len(articles) - count), *self._rng.sample(range(5, 60), 2)
        moved = [
            replace(each, title=each.title if titled or not each.text else "", published_at=(start + day) * DAY)
            for each, day in zip(articles[first:], sorted(self._rng.choices(range(days), k=count)), strict=False)
        ]
        return [(Labelled(article, None, story[0].story), article) for article in moved]

    def stream(self, corpus: Corpus, view: str, shown: Sequence[Shown]) -> Stream:
        entries = [
            KeyedProfile(at, at, article.published_at, self._profile(article)) for at, (_, article) in enumerate(shown)
        ]
        truth, unsure_days = [item for item, _ in shown], 0 if corpus.dense else self._unsure_days
        return Stream(corpus.name, view, self._language, corpus.levels(), truth, entries, corpus.dense, unsure_days)

    def _own(self, corpus: Corpus) -> list[Labelled]:
        return [item for item in corpus.articles if item.article.language == self._language]

    def _profile(self, article: Article) -> Profile:
        content = article.title, article.text
        if content not in self._profiles:
            self._profiles[content] = self._profiler(article)
        return self._profiles[content]._replace(outlet=np.array(outlet_hashes(article), np.uint32))

    def _sampled(self, items: list[Labelled]) -> list[Labelled]:
        """Whole clusters from a large corpus, and the start of each very long one, so that training time is bounded."""
        if len(items) <= _MOST_SPARSE:
            return items
        clusters, kept = _by_cluster(items), list[Labelled]()
        self._rng.shuffle(clusters)
        while clusters and len(kept) < _MOST_SPARSE:
            kept += clusters.pop()[:_LONGEST_CLUSTER]
        return kept

    def _parts(self, items: list[Labelled], size: int = _STREAM_SIZE) -> list[list[Labelled]]:
        clusters, count = _by_cluster(items), max(1, round(len(items) / size))
        self._rng.shuffle(clusters)
        parts = [[item for cluster in clusters[part::count] for item in cluster] for part in range(count)]
        return [part for part in parts if part]

    def _enlarged(self, items: list[Labelled]) -> list[Labelled]:
        """Real events draw far more reports than labelled ones have. Some gain excerpts of their own articles."""
        excerpts = []
        for event in _by_cluster([item for item in items if item.event], "event"):
            if len(event) > 1 and self._rng.random() < _ENLARGED_SHARE:
                for item in event:
                    sentences = _SENTENCE.findall(item.article.text)[:40]
                    parts = min(len(sentences) // 4, 3)
                    texts = ["".join(sentences[part::parts]) for part in range(parts)] if parts > 1 else []
                    excerpts += [item._replace(article=replace(item.article, title="", text=text)) for text in texts]
        return [*items, *excerpts]

    def _withhold(self, article: Article, chance: float) -> Article:
        if self._rng.random() >= chance or not (article.title and article.text):
            return article
        return self._rng.choice(
            [replace(article, title=""), replace(article, text=""), replace(article, text=article.text[:250])]
        )

    def _moved_together(self, items: list[Labelled]) -> list[Shown]:
        """Shift whole clusters into a few busy days, so that time alone cannot tell them apart."""
        shown, clusters = [], []
        for cluster in _by_cluster(items):
            # In some stories each event is moved on its own, or time would tell their events apart.
            apart = self._rng.random() < 0.3
            clusters += _by_cluster(cluster, "event") if apart and cluster[0].event else [cluster]
        for cluster in clusters:
            times = sorted(item.article.published_at for item in cluster if item.article.published_at is not None)
            day = self._rng.randrange(1 + len(items) // _CROWDED_DAY)
            shift = (day - times[len(times) // 2] // DAY) * DAY if times else 0
            for item in cluster:
                time = item.article.published_at
                moved = replace(item.article, published_at=None if time is None else time + shift)
                shown.append((item, self._withhold(moved, 0.1)))
        return _in_arrival_order(shown, self._rng)

    def _with_negatives(self, shown: list[Shown], negative_of: NegativeMaker) -> list[Shown]:
        places = [(float(at), item) for at, item in enumerate(shown)]
        for at, (_, article) in enumerate(shown):
            if self._rng.random() < _NEGATIVE_SHARE and (negative := negative_of(article)):
                label = f"negative {at}"
                places.append((at + self._rng.uniform(-3, 10), (Labelled(negative, label, label), negative)))
        return [item for _, item in sorted(places, key=lambda place: place[0])]


_GAP_DAYS = 3
_MOST_LABELLED = 12_000
_THINNED = (0.5, 0.15)
_NO_OUTLET = {"source": None, "url": None}
_DENSE_TOPIC_STREAMS = 3
_SEARCHES, _FOUND = 20, range(4, 40)


def slices(corpus: Corpus) -> list[Corpus]:
    """The stretches of a feed between its gaps, the latest few. Labels say nothing across them."""
    items = sorted(corpus.articles, key=lambda item: item.article.published_at or 0)
    times = [item.article.published_at or 0 for item in items]
    cuts = [at for at, (before, after) in enumerate(pairwise(times), 1) if after - before > _GAP_DAYS * DAY]
    kept: list[Corpus] = []
    labelled = 0
    for start, end in reversed(list(pairwise([0, *cuts, len(items)]))):
        labelled += sum(item.is_labelled for item in items[start:end])
        if labelled > _MOST_LABELLED and len(kept) > 1:
            break
        kept.insert(0, corpus._replace(articles=items[start:end], pairs=[]))
    return kept


def dense_streams(maker: StreamMaker, corpus: Corpus, rng: random.Random) -> Iterator[Stream]:
    """One slice as it is, thinned, as searches for one name would give it, and with something withheld."""

    def stream(view: str, items: Sequence[Labelled], **withheld: Any) -> Stream:
        return maker.stream(corpus, view, [(item, replace(item.article, **withheld)) for item in items])

    def thinned(share: float) -> list[Labelled]:
        return [item for item in labelled if rng.random() < share]

    whole = maker.plain(corpus)
    yield whole
    labelled = [item for item in whole.truth if item.is_labelled]
    for share in _THINNED:
        yield stream("thinned", thinned(share), **_NO_OUTLET)
    yield replace(stream("undated", thinned(_THINNED[0]), published_at=None, **_NO_OUTLET), word_vectors=False)
    yield from islice(maker.topics(corpus), _DENSE_TOPIC_STREAMS)
    if any(item.article.text for item in labelled):
        yield replace(stream("thinned", labelled), word_vectors=False)
        yield stream("headlines", [item for item in labelled if item.article.title], text="")
    postings = defaultdict(list)
    for item, entry in zip(whole.truth, whole.entries, strict=True):
        if item.is_labelled:
            opening = set(entry.profile.tokens[:30].tolist())
            for term in sorted(term for term in opening if entry.profile.marks[term] & m.NAME):
                postings[int(entry.profile.terms[term])].append(item)
    found = [items for items in postings.values() if len(items) in _FOUND]
    for items in rng.choices(found, list(map(len, found)), k=_SEARCHES) if found else ():
        yield stream("search", items)

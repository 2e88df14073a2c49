"""Summarises events when they are read, and remembers the results. Nothing of them is stored, so none goes stale."""

import threading
from collections import OrderedDict
from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice, starmap, zip_longest
from typing import NamedTuple

from matcher.article import Article
from matcher.model import Model
from matcher.search.matching import spans
from matcher.search.query import Node
from matcher.summaries.extractive import EventSummary, summarise_event
from matcher.summaries.passages import Text
from matcher.text.document import Vectoriser
from matcher.text.headlines import shared_words
from matcher.text.profile import Profile
from matcher.text.profiler import Profiler
from storage import deadlines
from storage.archive import current_snapshot, snapshot_version
from storage.articles import current_profiles
from storage.backends.sql import AnyRow
from storage.database import Connection
from storage.events import texts_of
from storage.export import summary
from storage.summaries import behind_titles
from storage.views import Sentence, Story
from streams.settings import Settings

_REMEMBERED = 20_000
_WEIGHED_FOR_STORY = 32
_READ_FOR_STORY = 4
MOST_READ = 8  # articles, the spare ones included


class Vectorisers:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._known: dict[str, tuple[int, Vectoriser]] = {}

    def __call__(self, connection: Connection, language: str) -> tuple[int, Vectoriser]:
        """With the snapshot's version."""
        known = self._known.get(language)
        if known is None or known[0] != snapshot_version(connection, language):
            version, snapshot = current_snapshot(connection, language)
            known = self._known[language] = version, Vectoriser(self._model.lexicon(language), snapshot)
        return known


class Subject(NamedTuple):
    """The articles that an event is summarised from, most central first, and what shows that they are unchanged."""

    keys: tuple[int, ...]
    last_arrival: int
    pruned: int = 0
    query: Node | None = None  # that the summary should mention
    times: tuple[int | None, ...] = ()  # when each was published
    read: int | None = None  # how many of them; the rest are spare, for when those do not tell the news well


class Summariser:
    def __init__(self, settings: Settings) -> None:
        self.vectoriser = Vectorisers(Model(settings.model))
        self._profiler = Profiler(settings.dictionary)
        self._summaries: OrderedDict[tuple[Subject, int], EventSummary] = OrderedDict()
        self._lock = threading.Lock()

    def profiler(self, article: Article) -> Profile:
        with self._lock:  # a stemmer may not be shared between threads
            return self._profiler(article)

    def summaries(self, connection: Connection, language: str, subjects: Sequence[Subject]) -> list[EventSummary]:
        version, vectoriser = self.vectoriser(connection, language)
        with self._lock:
            found = {subject: self._summaries.pop((subject, version), None) for subject in subjects}
        rows = texts_of(connection, [key for subject, known in found.items() if known is None for key in subject.keys])
        profiles = current_profiles(connection, {key: row.profile for key, row in rows.items()}, self.profiler)

        def text(key: int, time: int | None) -> Text:
            deadlines.check()
            return Text(rows[key].title, rows[key].text, vectoriser(profiles[key], None), time)

        def summarised(subject: Subject) -> EventSummary:
            mentions = partial(spans, subject.query) if subject.query else None
            texts = starmap(text, zip_longest(subject.keys, subject.times))
            return summarise_event(list(islice(texts, subject.read)), mentions, spare=texts)

        made = [found[subject] or summarised(subject) for subject in subjects]
        with self._lock:
            self._summaries.update(((subject, version), each) for subject, each in zip(subjects, made, strict=True))
            while len(self._summaries) > _REMEMBERED:
                self._summaries.popitem(last=False)
        return made


def story_summaries(
    connection: Connection, summariser: Summariser, stories: Collection[Story], at: int | None = None
) -> dict[int, list[Sentence]]:
    """By each story's id, up to three whole sentences on the event that gave its title, as it stood at `at`.

    A story of bare headlines has none. The number of statements depends only on the number of languages.
    """
    originals = behind_titles(connection, {story.id: story.title for story in stories}, at, _WEIGHED_FOR_STORY)
    found: dict[int, list[Sentence]] = {story.id: [] for story in stories}
    for language in {story.language for story in stories}:
        read = [_nearest(originals[each.id]) for each in stories if each.language == language and each.id in originals]
        if read:
            extracts = summariser.summaries(connection, language, list(map(_subject, read)))
            for rows, extract in zip(read, extracts, strict=True):
                found[rows[0].story_id] = [Sentence(text, summary(rows[n])) for text, n in extract.sentences]
    return found


def _nearest(rows: Sequence[AnyRow]) -> list[AnyRow]:
    """The first article, and those whose headlines have most in common with its own, its event's before the rest."""
    lead, *others = rows
    others.sort(key=lambda row: (row.event_id != lead.event_id, -shared_words(lead.headline, row.headline)))
    return [lead, *others][:MOST_READ]


def _subject(rows: Sequence[AnyRow]) -> Subject:
    keys, times = tuple(row.key for row in rows), tuple(row.published_at for row in rows)
    read = sum(row.event_id == rows[0].event_id for row in rows[:_READ_FOR_STORY])
    return Subject(keys, max(row.arrival for row in rows), sum(row.pruned for row in rows), None, times, read)

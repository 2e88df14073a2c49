"""Summarises events when they are read, and remembers the results. Nothing of them is stored, so none goes stale."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from typing import NamedTuple

from matcher.article import Article
from matcher.model import Model
from matcher.summaries.extractive import EventSummary, Text, summarise_event
from matcher.text.document import Vectoriser
from matcher.text.profile import Profile
from matcher.text.profiler import Profiler
from storage import deadlines
from storage.archive import current_snapshot, snapshot_version
from storage.articles import current_profiles
from storage.database import Connection
from storage.events import texts_of
from streams.settings import Settings

_REMEMBERED = 20_000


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

        def text(key: int) -> Text:
            deadlines.check()
            return Text(rows[key].title, rows[key].text, vectoriser(profiles[key], None))

        made = [found[subject] or summarise_event([text(key) for key in subject.keys]) for subject in subjects]
        with self._lock:
            self._summaries.update(((subject, version), each) for subject, each in zip(subjects, made, strict=True))
            while len(self._summaries) > _REMEMBERED:
                self._summaries.popitem(last=False)
        return made

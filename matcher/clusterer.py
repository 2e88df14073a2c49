"""Retrieve, score and place, for one language."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from matcher.archive import Archive, Entry
from matcher.arrays import Array
from matcher.clustering.classifiers import Classifier, Question
from matcher.clustering.cluster import Link, Outcome
from matcher.clustering.online import Neighbourhood, Observer, OnlineClustering
from matcher.options import ClusteringOptions
from matcher.retrieval.retriever import Candidates, Retriever
from matcher.scoring.scorer import Pairs
from matcher.tfidf.cache import DocumentCache
from matcher.tfidf.document import Vectoriser

Score = Callable[[Pairs], Array]  # a row per pair: cosine, log-odds of same event, log-odds of same story


class Clusterer:
    """Holds caches only: a new one, given the same archive, carries on alike.

    The stages assume that the outcome gets stored. If it does not, drop the clusterer.
    """

    def __init__(
        self, vectoriser: Vectoriser, classifiers: Mapping[Question, Classifier], options: ClusteringOptions
    ) -> None:
        self.documents = DocumentCache(vectoriser)
        self.retriever = Retriever(self.documents, options)
        self._classifiers = classifiers
        self._options = options

    def score(self, entries: Sequence[Entry], candidates: Sequence[Candidates], score: Score) -> list[list[Link]]:
        pairs = [
            (self.documents[entry.key], self.documents[other])
            for entry, found in zip(entries, candidates, strict=True)
            for other in found.keys
        ]
        rows = iter(score(pairs).tolist())
        return [[Link(other, *next(rows)) for other in found.keys] for found in candidates]

    def decide(
        self,
        archive: Archive,
        entries: Sequence[Entry],
        candidates: Sequence[Candidates],
        links: Sequence[list[Link]],
        fresh_ids: Sequence[int],
        observer: Observer | None = None,
    ) -> Outcome:
        """Where the entries belong. This changes nothing that outlives the call."""
        around = self._neighbourhood(archive, candidates)
        online = OnlineClustering(
            around, partial(self.documents.read, archive), self._classifiers, self._options, observer
        )
        for entry, found, scored, fresh_id in zip(entries, candidates, links, fresh_ids, strict=True):
            if found.original is None:
                online.place(entry, scored, fresh_id)
            else:
                online.fold(entry, found.original)
        outcome = online.outcome
        for event in outcome.changed["event"].values():
            assert event.story is not None
            event.story = outcome.resolve("story", event.story)
        return outcome

    def remember(self, archive: Archive, outcome: Outcome) -> None:
        """End the batch: later ones will find its stories."""
        merged = outcome.heirs["story"]
        self.retriever.stories.remove(merged)
        self.retriever.stories.put(archive, (s for s in outcome.changed["story"].values() if s.id not in merged))
        self.documents.trim()

    def _neighbourhood(self, archive: Archive, candidates: Sequence[Candidates]) -> Neighbourhood:
        keys = {key for found in candidates for key in (found.keys if found.original is None else [found.original])}
        event_of = archive.event_ids(keys)
        events = archive.clusters("event", set(event_of.values()))
        stories = archive.clusters("story", {event.story for event in events.values() if event.story is not None})
        return Neighbourhood(event_of, {"event": events, "story": stories}, archive.cannot_links(stories))

"""Retrieve, score and decide, for one language."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import islice

from matcher.archive import Archive, KeyedProfile
from matcher.arrays import Array
from matcher.clustering.classifiers import Classifiers
from matcher.clustering.cluster import Edge, Outcome
from matcher.clustering.online import Neighbourhood, Observer, OnlineClustering
from matcher.options import ClusteringOptions
from matcher.retrieval.retriever import Candidates, Retriever
from matcher.retrieval.segments import SegmentFolder
from matcher.scoring.alignment import Pairs
from matcher.text.document import Vectoriser
from matcher.text.document_cache import DocumentCache
from matcher.text.recent import LatestArrivals, usual_rates

Score = Callable[[Pairs], Array]  # a row per pair: cosine, log-odds of same event, log-odds of same story
KeyPairs = Sequence[tuple[int, int]]  # an arriving article and one of its candidates
ScoreEdges = Callable[[KeyPairs, DocumentCache], list[Edge]]


def scored_edges(score: Score, pairs: KeyPairs, documents: DocumentCache) -> list[Edge]:
    rows = score([(documents[key], documents[other]) for key, other in pairs]).tolist()
    return [Edge(other, *row) for (_, other), row in zip(pairs, rows, strict=True)]


class Clusterer:
    """Holds caches only: a new one, given the same archive, carries on alike."""

    def __init__(
        self,
        vectoriser: Vectoriser,
        classifiers: Classifiers,
        options: ClusteringOptions,
        folder: SegmentFolder | None = None,
    ) -> None:
        """Without a folder, the whole index stays in memory."""
        self.documents = DocumentCache(vectoriser)
        self.retriever = Retriever(self.documents, options, folder)
        self.latest = LatestArrivals(usual_rates(vectoriser.lexicon))
        self._classifiers = classifiers
        self._options = options if vectoriser.lexicon.documents else options.cautious()

    def cluster(
        self,
        archive: Archive,
        entries: Sequence[KeyedProfile],
        fresh_ids: Sequence[int],
        score: ScoreEdges,
        *,
        remember: bool = True,
        observer: Observer | None = None,
        timed: Callable[[str], AbstractContextManager[object]] = nullcontext,
    ) -> Outcome:
        """Where the entries belong. With `remember`, store the outcome or else drop the clusterer."""
        with timed("retrieve"):
            candidates = self.retriever.retrieve(archive, entries, remember=remember)
        with timed("score"):
            pairs = [(entry.key, key) for entry, found in zip(entries, candidates, strict=True) for key in found.keys]
            edges = iter(score(pairs, self.documents))
        with timed("place"):
            around, read = _neighbourhood(archive, candidates), partial(self.documents.read, archive)
            originals = [entry for entry, found in zip(entries, candidates, strict=True) if found.original is None]
            recent = self.latest.counts(archive, entries[0].arrival, originals if remember else [])
            online = OnlineClustering(around, read, recent, self._classifiers, self._options, observer)
            for entry, found, fresh_id in zip(entries, candidates, fresh_ids, strict=True):
                if found.original is None:
                    online.place(entry, list(islice(edges, len(found.keys))), fresh_id)
                else:
                    online.fold(entry, found.original)
            outcome = online.finish()
            if remember:
                self.retriever.remember(archive, outcome)
            self.documents.trim()
        return outcome


def _neighbourhood(archive: Archive, candidates: Sequence[Candidates]) -> Neighbourhood:
    keys = {key for found in candidates for key in (found.keys if found.original is None else [found.original])}
    event_of = archive.event_ids(keys)
    events = archive.clusters("event", set(event_of.values()))
    stories = archive.clusters("story", {event.story for event in events.values() if event.story is not None})
    return Neighbourhood(event_of, {"event": events, "story": stories}, archive.cannot_links(stories))

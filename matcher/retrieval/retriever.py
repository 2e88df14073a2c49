"""Chooses what each arriving article is compared with."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from matcher.archive import Archive, KeyedProfile
from matcher.arrays import Array
from matcher.clustering import reposts
from matcher.clustering.cluster import Centroid, Cluster, Outcome
from matcher.clustering.members import searchable_centroid
from matcher.options import ClusteringOptions
from matcher.retrieval.indexes import ArticleIndex, BatchIndex, StoryIndex
from matcher.retrieval.segments import SegmentFolder
from matcher.retrieval.vectors import Queries, Vector, vector
from matcher.text.document import WEIGHT, Document
from matcher.text.document_cache import DocumentCache
from matcher.text.profile import Profile, is_digest

NEAR_ARTICLES = 8
FAR_STORIES = 3
_SPARE = 8  # matches within the batch may turn out to be reposts
_MIN_COSINE = 0.04
_MIN_SHARE_OF_BEST = 0.25


class Candidates(NamedTuple):
    original: int | None  # set for a repost, which is compared with nothing
    keys: list[int]


def vector_of(document: Document) -> Vector:
    return _searchable(document.profile, document.stats[:, WEIGHT])


def _searchable(profile: Profile, weights: Array, *, signed: bool = True) -> Vector:
    """A digest's has no terms, so it finds nothing and nothing finds it."""
    kept = slice(0 if is_digest(profile) else None)
    return vector(profile.terms[kept], weights[kept], signed=signed)


def _possible_originals(matches: Iterable[tuple[int, float]]) -> list[tuple[int, float]]:
    """Beyond the nearest, which are read for scoring anyway, only a whole copy is looked for."""
    return [
        (key, cosine)
        for at, (key, cosine) in enumerate(matches)
        if cosine >= (reposts.MIN_COSINE_OF_CUT if at < NEAR_ARTICLES else reposts.MIN_COSINE_OF_WHOLE)
    ]


class Retriever:
    def __init__(self, documents: DocumentCache, options: ClusteringOptions, folder: SegmentFolder | None) -> None:
        self._documents = documents
        self._options = options
        self.articles = ArticleIndex(options.event_window_days, self.stored_vector, folder)
        self.stories = StoryIndex(options.story_window_days, self._centroids)

    def retrieve(self, archive: Archive, entries: Sequence[KeyedProfile], *, remember: bool = True) -> list[Candidates]:
        """Candidates for each entry, among the archive's originals and the entries before it."""
        vectors = [vector_of(self._documents.add(entry)) for entry in entries]
        near, far = Queries(vectors, NEAR_ARTICLES + _SPARE), Queries(vectors, FAR_STORIES + 1)
        stories = Queries(vectors, FAR_STORIES)
        self.articles.search(archive, entries, near)
        self.stories.search(archive, entries, stories)
        batch = BatchIndex(entries, vectors)
        batch.search(near, 0, self._options.event_window_days)
        batch.search(far, self._options.event_window_days + 1, self._options.story_window_days)

        near_matches = near.results()
        self._documents.fetch(archive, (key for found in near_matches for key, _ in _possible_originals(found)))
        folded: set[int] = set()
        candidates = []
        for at, (close, distant, similar) in enumerate(
            zip(near_matches, far.results(), stories.results(), strict=True)
        ):
            original = self._original_of(entries[at].key, close, folded)
            if original is not None:
                folded.add(entries[at].key)
                candidates.append(Candidates(original, []))
                continue
            close = [match for match in close if match[0] not in folded][:NEAR_ARTICLES]
            anchors = [(key, cosine) for story, cosine in similar for key in self.stories.anchors(story)]
            matches = [match for match in (*close, *distant, *anchors) if match[0] not in folded]
            floor = max([_MIN_COSINE, *(_MIN_SHARE_OF_BEST * cosine for _, cosine in matches)])
            candidates.append(Candidates(None, list(dict.fromkeys(key for key, c in matches if c >= floor))))
            if remember:
                self.articles.add(entries[at], vectors[at])
        self._documents.fetch(archive, (key for each in candidates for key in each.keys))
        # An editor, or a release that knew no digests, may have made one a story's anchor.
        return [
            Candidates(original, [key for key in keys if not is_digest(self._documents[key].profile)])
            for original, keys in candidates
        ]

    def remember(self, archive: Archive, outcome: Outcome) -> None:
        """Later batches will find this one's stories."""
        merged = outcome.heirs["story"]
        self.stories.remove(merged)
        self.stories.put(archive, (story for story in outcome.changed["story"].values() if story.id not in merged))

    def refresh(self, archive: Archive, keys: Collection[int], story_ids: Collection[int]) -> None:
        """Read again what has changed in the archive."""
        self.articles.remove(keys)
        self._documents.forget(keys)
        for entry in archive.entries(keys):
            self.articles.add(entry, self.stored_vector(entry))
        self.stories.remove(story_ids)
        self.stories.put(archive, archive.clusters("story", story_ids).values())

    def _original_of(self, key: int, matches: Iterable[tuple[int, float]], folded: set[int]) -> int | None:
        for other, cosine in _possible_originals(matches):
            if other not in folded and reposts.is_repost(self._documents[key], self._documents[other], cosine):
                return other
        return None

    def stored_vector(self, entry: KeyedProfile) -> Vector:
        return _searchable(entry.profile, self._documents.vectoriser.weights(entry.profile), signed=False)

    def _centroids(self, archive: Archive, clusters: list[Cluster]) -> list[Centroid]:
        self._documents.fetch(archive, (cluster.central for cluster in clusters if cluster.centroid is None))
        return [cluster.centroid or searchable_centroid(self._documents[cluster.central]) for cluster in clusters]

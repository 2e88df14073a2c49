"""One write transaction: its locks, its caught-up caches and its change-log entries."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from matcher.article import Level
from matcher.clusterer import Clusterer
from matcher.clustering.centroids import summarise
from matcher.retrieval.segments import SegmentFolder
from matcher.text.document import take_snapshot
from matcher.text.profile import profiler_id
from matcher.text.snapshot import Snapshot, snapshot_is_due
from storage import changes, clusters, locks, stems
from storage.archive import StoredArchive, current_snapshot, snapshot_version
from storage.backends.merging import IndexMerger
from storage.changes import last_seq, server_started
from storage.corrections import Centrals
from storage.database import Connection, Database
from storage.sections import take_majorities
from streams.models import Models


class Stopwatch:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = defaultdict(float)

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        """A stage is charged only for the time that the stages inside it did not take."""
        started, inner = time.perf_counter(), sum(self.seconds.values())
        try:
            yield
        finally:
            self.seconds[stage] += time.perf_counter() - started - (sum(self.seconds.values()) - inner)


Fence = Callable[[Connection], None]  # runs first in a transaction, and raises if this writer may not write
SUMMARY_SAMPLE = 100
_MOST_TO_CATCH_UP = 50_000  # past that, loading the window afresh is quicker


@dataclass(slots=True)
class Cache:
    clusterer: Clusterer
    snapshot: int
    seq: int  # it reflects the change log up to here
    server: str


@dataclass(slots=True)
class Locked:
    """A language that this transaction may write."""

    lock: locks.LanguageLock
    archive: StoredArchive
    clusterer: Clusterer


class WriteTransaction:
    def __init__(self, connection: Connection, writer: "Writer") -> None:
        self.connection = connection
        self.entries: list[changes.LogEntry] = []
        self.locked: dict[str, Locked] = {}
        self._writer = writer

    def lock(self, languages: Iterable[str]) -> None:
        for language in sorted(set(languages) - self.locked.keys()):
            lock = locks.lock_language(self.connection, language)
            stems.require_current(self.connection)  # another machine may have migrated since this one started
            archive = StoredArchive(self.connection, language, self._writer.models.profiler)
            if snapshot_is_due(lock.snapshot, lock.arrivals):
                sample = (entry.profile for entry in archive.snapshot_sample())
                locks.save_snapshot(self.connection, lock, take_snapshot(sample))
            self.locked[language] = Locked(lock, archive, self._writer.caught_up(self.connection, language))

    def resummarise(
        self, language: str, keys: Collection[int], changed: dict[Level, set[int]], centrals: Centrals | None = None
    ) -> None:
        """After these articles changed or moved, work out these clusters again from what they now hold.

        A cluster in `centrals` takes that article as its central one.
        """
        locked = self.locked[language]
        documents = locked.clusterer.documents
        documents.forget(keys)
        for level, ids in changed.items():
            found = clusters.recount(self.connection, level, ids, SUMMARY_SAMPLE)
            documents.fetch(locked.archive, (key for _, members in found for key in members))
            for cluster, members in found:
                if members:
                    cluster.centroid, cluster.central = summarise({key: documents[key] for key in members})
                    cluster.central = (centrals or {}).get(level, {}).get(cluster.id, cluster.central)
                self.entries.append(
                    changes.LogEntry("event.updated", language, event_id=cluster.id, story_id=cluster.story)
                    if level == "event"
                    else changes.LogEntry("story.updated", language, story_id=cluster.id)
                )
            clusters.save_clusters(self.connection, language, level, (cluster for cluster, _ in found))
        take_majorities(self.connection, changed.get("story", ()))
        locked.clusterer.retriever.refresh(locked.archive, keys, changed.get("story", ()))
        documents.trim()


def new_clusterer(models: Models, language: str, snapshot: Snapshot | None, index: Path | None = None) -> Clusterer:
    """`index` is the folder that holds a folder of segments for each language."""
    version = hashlib.sha256(f"{models.model_id} {profiler_id()}".encode()).hexdigest()[:12]
    folder = SegmentFolder(index / f"segments-{quote(language, safe='')}", version) if index else None
    classifiers = models.trained.matcher.classifiers
    return Clusterer(models.vectoriser(language, snapshot), classifiers, models.settings.clustering, folder)


class Writer:
    """Keeps each language's caches between transactions. For one thread at a time."""

    def __init__(self, database: Database, models: Models) -> None:
        self.database = database
        self.models = models
        self.stopwatch = Stopwatch()
        self.merger = IndexMerger(database)
        self.caches: dict[str, Cache] = {}

    def caught_up(self, connection: Connection, language: str) -> Clusterer:
        """The language's clusterer, after it has read what other writers did."""
        cache, seq, server = self.caches.pop(language, None), last_seq(connection), server_started(connection)
        if (
            cache is None
            or cache.snapshot != snapshot_version(connection, language)
            or cache.server != server
            or not 0 <= seq - cache.seq <= _MOST_TO_CATCH_UP
        ):
            version, snapshot = current_snapshot(connection, language)
            clusterer = new_clusterer(self.models, language, snapshot, self.database.index_folder)
            if cache and (cache.seq, cache.server) == (seq, server):
                clusterer.latest = cache.clusterer.latest  # only the snapshot is new, and these counts do without it
            cache = Cache(clusterer, version, seq, server)
        elif seq > cache.seq:
            touched = changes.touched_since(connection, language, cache.seq)
            cache.clusterer.retriever.refresh(StoredArchive(connection, language, self.models.profiler), *touched)
            cache.seq = seq
        self.caches[language] = cache
        return cache.clusterer

    @contextmanager
    def transaction(self, fence: Fence | None = None) -> Iterator[WriteTransaction]:
        transaction = None
        try:
            with self.database.writing() as connection:
                if fence:
                    fence(connection)
                transaction = WriteTransaction(connection, self)
                yield transaction
                locks.save_locks(connection, (locked.lock for locked in transaction.locked.values()))
                seq = changes.append(connection, transaction.entries)
        except BaseException:
            if transaction is not None:
                self.caches.clear()  # they may hold what was rolled back
            raise
        for language in transaction.locked:
            self.caches[language].seq = seq

"""One write transaction: its locks, its caught-up caches and its change-log entries."""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from matcher.article import Level
from matcher.clusterer import Clusterer
from matcher.clustering.membership import summarise
from matcher.weighing.document import take_snapshot
from matcher.weighing.snapshot import snapshot_is_due
from storage.archive import StoredArchive, current_snapshot
from storage.database import Connection, Database
from storage.writing import clusters, lanes, log
from streams.pipeline.engine import Engine

Fence = Callable[[Connection], None]  # runs first in a transaction, and raises if this writer may not write
_SUMMARY_SAMPLE = 100
_MOST_TO_CATCH_UP = 50_000  # past that, loading the window afresh is quicker


@dataclass(slots=True)
class Cache:
    clusterer: Clusterer
    snapshot: int
    seq: int  # it reflects the change log up to here


@dataclass(slots=True)
class Locked:
    """A language that this transaction may write."""

    lane: lanes.Lane
    archive: StoredArchive
    clusterer: Clusterer


class Session:
    def __init__(self, connection: Connection, engine: Engine, caches: dict[str, Cache]) -> None:
        self.connection = connection
        self.entries: list[log.LogEntry] = []
        self.locked: dict[str, Locked] = {}
        self._engine = engine
        self._caches = caches

    def lock(self, languages: Iterable[str]) -> None:
        for language in sorted(set(languages) - self.locked.keys()):
            lane, archive = lanes.lock_lane(self.connection, language), StoredArchive(self.connection, language)
            if snapshot_is_due(lane.snapshot, lane.arrivals):
                sample = (entry.profile for entry in archive.snapshot_sample())
                lanes.save_snapshot(self.connection, lane, take_snapshot(sample))
            self.locked[language] = Locked(lane, archive, self._caught_up(lane, archive))

    def resummarise(self, language: str, keys: Collection[int], changed: dict[Level, set[int]]) -> None:
        """After these articles changed or moved, work out these clusters again from what they now hold."""
        locked = self.locked[language]
        documents = locked.clusterer.documents
        documents.forget(keys)
        for level, ids in changed.items():
            found = locked.archive.clusters(level, ids).values()
            for cluster in found:
                members = clusters.recount(self.connection, level, cluster, _SUMMARY_SAMPLE)
                documents.fetch(locked.archive, members)
                if members:
                    cluster.centroid, cluster.central = summarise({key: documents[key] for key in members})
                self.entries.append(
                    log.LogEntry("event.updated", language, event_id=cluster.id, story_id=cluster.story)
                    if level == "event"
                    else log.LogEntry("story.updated", language, story_id=cluster.id)
                )
            clusters.save_clusters(self.connection, language, level, found)
        locked.clusterer.retriever.refresh(locked.archive, keys, changed["story"])

    def _caught_up(self, lane: lanes.Lane, archive: StoredArchive) -> Clusterer:
        cache, seq = self._caches.get(lane.language), log.last_seq(self.connection)
        if cache is None or cache.snapshot != lane.snapshot or seq - cache.seq > _MOST_TO_CATCH_UP:
            version, snapshot = current_snapshot(self.connection, lane.language)
            cache = Cache(self._engine.clusterer(lane.language, snapshot), version, seq)
            self._caches[lane.language] = cache
        elif seq > cache.seq:
            cache.clusterer.retriever.refresh(archive, *log.touched_since(self.connection, lane.language, cache.seq))
        return cache.clusterer


class Writer:
    """Keeps each language's caches between transactions. For one thread at a time."""

    def __init__(self, database: Database, engine: Engine) -> None:
        self.database = database
        self.engine = engine
        self.caches: dict[str, Cache] = {}

    @contextmanager
    def session(self, fence: Fence | None = None) -> Iterator[Session]:
        session = None
        try:
            with self.database.writing() as connection:
                if fence:
                    fence(connection)
                session = Session(connection, self.engine, self.caches)
                yield session
                lanes.save_lanes(connection, (locked.lane for locked in session.locked.values()))
                seq = log.append(connection, session.entries)
        except BaseException:
            if session is not None:
                self.caches.clear()  # they may hold what was rolled back
            raise
        for language in session.locked:
            self.caches[language].seq = seq

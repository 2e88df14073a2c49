"""One language's past, as the matcher reads it."""

from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np
from sqlalchemy import Column, ColumnElement, Connection, and_, select

from matcher.archive import KeyedProfile, Stretch
from matcher.arrays import Array
from matcher.article import Level
from matcher.clustering.cluster import Centroid, Cluster
from matcher.clustering.constraints import CannotLinks
from matcher.text.snapshot import SAMPLE, Snapshot
from storage import corrections
from storage.articles import MakeProfile, current_profiles
from storage.backends.sql import AnyRow, among
from storage.schema import CLUSTERS, articles, contents, language_locks, snapshots, stories

_ORIGINAL = and_(articles.c.duplicate_of.is_(None), articles.c.event_id.is_not(None))
_ENTRIES = (
    select(articles.c.key, articles.c.arrival, articles.c.published_at, contents.c.profile)
    .join(contents, contents.c.key == articles.c.key)
    .where(_ORIGINAL, contents.c.profile.is_not(None))
)
_CHUNK = 2000


def _within(
    stretch: Stretch, time: Column[Any], arrival: Column[Any], undated: ColumnElement[bool]
) -> ColumnElement[bool]:
    position = time if stretch.axis == "time" else arrival
    inside = and_(position >= stretch.start, position < stretch.stop)
    return and_(inside, undated) if stretch.axis == "undated" else inside


def _cluster(level: Level, row: AnyRow) -> Cluster:
    cluster_id, _, _, *summary, parent, centroid = row
    cluster = Cluster(cluster_id, *summary)
    cluster.events, cluster.story = (1, parent) if level == "event" else (parent, None)
    cluster.centroid = centroid and Centroid.from_bytes(centroid)
    return cluster


def _cluster_columns(level: Level) -> list[Column[Any]]:
    names = "id language merged_into central latest last_arrival first_at last_at originals articles".split()
    return [CLUSTERS[level].c[name] for name in (*names, "story_id" if level == "event" else "events", "centroid")]


def current_snapshot(connection: Connection, language: str) -> tuple[int, Snapshot | None]:
    """Its version and its counts. Version 0 is the lexicon alone."""
    query = select(snapshots.c.version, snapshots.c.counts).where(snapshots.c.language == language)
    row = connection.execute(query).first()
    return (row.version, Snapshot.from_bytes(row.counts)) if row else (0, None)


def snapshot_version(connection: Connection, language: str) -> int:
    return connection.scalar(select(snapshots.c.version).where(snapshots.c.language == language)) or 0


def arrivals(connection: Connection, language: str) -> int:
    return connection.scalar(select(language_locks.c.arrivals).where(language_locks.c.language == language)) or 0


class StoredArchive:
    def __init__(
        self, connection: Connection, language: str, profiler: MakeProfile, unsaved: Mapping[int, bytes] | None = None
    ) -> None:
        """`unsaved` are profiles that are about to replace the stored ones."""
        self._connection, self._language, self._profiler, self._unsaved = connection, language, profiler, unsaved or {}

    def arrivals_in(self, stretch: Stretch) -> Array:
        inside = _within(stretch, articles.c.published_at, articles.c.arrival, articles.c.published_at.is_(None))
        query = select(articles.c.key, articles.c.arrival).where(
            articles.c.language == self._language, inside, _ORIGINAL
        )
        rows = np.fromiter(chain.from_iterable(self._connection.execute(query)), np.int64).reshape(-1, 2)
        return rows[np.argsort(rows[:, 0])]

    def stories_in(self, stretch: Stretch, limit: int) -> list[Cluster]:
        ids = self._connection.scalars(
            select(stories.c.id)
            .where(stories.c.language == self._language, stories.c.articles > 0)
            .where(_within(stretch, stories.c.recency, stories.c.last_arrival, stories.c.last_at.is_(None)))
            .order_by(stories.c.originals.desc(), stories.c.id.desc())
            .limit(limit)
        )
        return list(self.clusters("story", ids.all()).values())

    def entries(self, keys: Collection[int]) -> Iterator[KeyedProfile]:
        ordered = sorted(keys)
        for start in range(0, len(ordered), _CHUNK):
            wanted = among(self._connection, articles.c.key, ordered[start : start + _CHUNK])
            query = _ENTRIES.add_columns(articles.c.language).where(wanted).order_by(articles.c.key)
            # Filtered here: given the language too, SQLite prefers that index to the keys.
            rows = [row[:-1] for row in self._connection.execute(query).all() if row[-1] == self._language]
            stored = {key: self._unsaved.get(key, profile) for key, _, _, profile in rows}
            profiles = current_profiles(self._connection, stored, self._profiler)
            yield from (KeyedProfile(key, arrival, time, profiles[key]) for key, arrival, time, _ in rows)

    def event_ids(self, keys: Collection[int]) -> dict[int, int]:
        query = select(articles.c.key, articles.c.event_id).where(among(self._connection, articles.c.key, keys))
        return {key: event for key, event in self._connection.execute(query) if event is not None}

    def clusters(self, level: Level, ids: Collection[int]) -> dict[int, Cluster]:
        if not ids:
            return {}
        table = CLUSTERS[level]
        query = select(*_cluster_columns(level)).where(among(self._connection, table.c.id, ids)).order_by(table.c.id)
        return {row[0]: _cluster(level, row) for row in self._connection.execute(query).all() if row.articles}

    def cannot_links(self, story_ids: Collection[int]) -> dict[Level, CannotLinks]:
        return corrections.cannot_links(self._connection, story_ids)

    def snapshot_sample(self) -> Iterator[KeyedProfile]:
        """The central article of each of the latest stories."""
        keys = self._connection.scalars(
            select(stories.c.central)
            .where(stories.c.language == self._language, stories.c.articles > 0)
            .order_by(stories.c.last_arrival.desc())
            .limit(SAMPLE)
        )
        return self.entries(keys.all())

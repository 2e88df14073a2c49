"""The part of a busy day's index that no longer grows: compact, searched through postings, and kept on disk.

The files are a cache. Each is checked against the archive when it is opened, and any may be deleted at any time.
"""

import logging
import os
import time
import uuid
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.retrieval.postings import LEVELS, Postings, shortlists
from matcher.retrieval.shards import Shard, ShardId, Vectors
from matcher.retrieval.vectors import Queries, Vector

log = logging.getLogger(__name__)

FORMAT = 1
SEALED_FROM = 6000  # articles; fewer are quicker to scan
# Articles, and their terms. Merging larger segments would keep a batch waiting for many seconds.
_MOST_ARTICLES, _MOST_TERMS = 100_000, 2**25
# Files that this process does not use may be another's, or may be wanted again.
_UNUSED_SECONDS, _UNUSED_BYTES = 2 * 86_400, 8 * 2**30


class Arrays(NamedTuple):
    """What a file holds."""

    entries: Array  # in order of key: the key, and where its terms start and end
    arrivals: Array
    terms: Array
    weights: Array  # one byte each, in LEVELS
    listed_terms: Array  # these four are its `Postings`
    listed_documents: Array
    listed_weights: Array
    directory: Array


class Segment:
    def __init__(self, arrays: Arrays, file: Path | None = None) -> None:
        self.arrays, self.file = arrays, file
        self.keys = np.ascontiguousarray(arrays.entries[:, 0])
        self.current = np.ones(len(self.keys), np.bool_)  # false for an article that has changed or gone since

    @classmethod
    def of(cls, vectors: Vectors, arrivals: Array) -> "Segment":
        order = np.argsort(vectors.entries[:, 0])
        entries, terms, weights = vectors.take(order)
        postings = Postings.of_heaviest(terms, weights, entries[:, 1].copy(), entries[:, 2].copy())
        return cls(Arrays(entries, arrivals[order], terms, np.rint(weights * LEVELS).astype(np.uint8), *postings))

    @classmethod
    def merged(cls, segments: Sequence["Segment"]) -> "Segment":
        parts = [each.vectors().take(np.flatnonzero(each.current)) for each in segments]
        return cls.of(Vectors.joined(parts), np.concatenate([each.arrays.arrivals[each.current] for each in segments]))

    def __len__(self) -> int:
        return int(np.count_nonzero(self.current))

    def vectors(self) -> Vectors:
        return Vectors(self.arrays.entries, self.arrays.terms, self.arrays.weights / np.float32(LEVELS))

    def terms_of(self, slot: int) -> Array:
        _, start, end = self.arrays.entries[slot]
        return self.arrays.terms[start:end]

    def remove(self, keys: Array) -> None:
        slots = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        self.current[slots[self.keys[slots] == keys]] = False

    def search(self, queries: Queries, rows: Array) -> None:
        entries, _, terms, weights, *postings = self.arrays
        slots = shortlists(Postings(*postings), self.current, queries.heaviest, rows, queries.best_products)
        queries.add(rows, slots, entries, terms, weights, unit=1 / LEVELS)


class SegmentFolder:
    """One language's files. `version` names all that their terms depend on."""

    def __init__(self, path: Path, version: str) -> None:
        self._path, self._version, self._has_warned = path, f"{FORMAT}.{version}", False

    def open(self, shard_id: ShardId) -> list[Segment]:
        """The largest first."""
        found = []
        for file in self._path.glob(f"{self._prefix(shard_id)}*.npy"):
            with suppress(OSError, ValueError, EOFError):  # its articles are then read from the archive
                found.append(_mapped(file))
        return sorted(found, key=lambda each: (-len(each), str(each.file)))

    def save(self, shard_id: ShardId, segment: Segment) -> Segment:
        """Returns it as read from its file, or else as it was: then it stays in memory."""
        fields = [(name, array.dtype, array.shape) for name, array in segment.arrays._asdict().items()]
        record = np.array([tuple(segment.arrays)], np.dtype(fields, align=True))
        partial = self._path / f"{self._prefix(shard_id)}{uuid.uuid4().hex}.partial"
        try:
            self._path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._path.mkdir(0o700, exist_ok=True)
            with partial.open("wb") as file:
                np.save(file, record)
                file.flush()
                os.fsync(file.fileno())
            return _mapped(partial.replace(partial.with_suffix(".npy")))
        except OSError as error:
            _delete(partial)
            if not self._has_warned:
                log.warning("the index stays in memory, since %s cannot be written: %s", self._path, error)
            self._has_warned = True
            return segment

    def sweep(self, used: Collection[Path | None]) -> None:
        """Deletes the other files, unless they were used lately and take little room."""
        room, others = _UNUSED_BYTES, []
        for file in self._path.glob("*"):
            with suppress(OSError):
                if file in used:
                    os.utime(file)
                else:
                    others.append((file.stat(), file))
        for facts, file in sorted(others, key=lambda each: -each[0].st_mtime):
            room -= facts.st_size
            if room < 0 or facts.st_mtime < time.time() - _UNUSED_SECONDS:
                _delete(file)

    def _prefix(self, shard_id: ShardId) -> str:
        return f"{self._version}_{shard_id[0]}_{shard_id[1]}_"


def _mapped(file: Path) -> Segment:
    record = np.load(file, "c")  # copy-on-write, because numba compiles a second time for read-only arrays
    return Segment(Arrays(*(np.asarray(record[name][0]) for name in Arrays._fields)), file)


def _delete(file: Path | None) -> None:
    """A process that has it mapped goes on reading it."""
    if file:
        with suppress(OSError):
            file.unlink()


class SegmentedShard(Shard):
    """Its latest articles are in the shard itself, and the earlier ones in a few segments."""

    def __init__(self, shard_id: ShardId, folder: SegmentFolder | None) -> None:
        super().__init__()
        self._id, self._folder = shard_id, folder
        self._arrivals: dict[int, int] = {}
        self.segments: list[Segment] = []

    def __len__(self) -> int:
        return super().__len__() + sum(map(len, self.segments))

    @property
    def nbytes(self) -> int:
        return super().nbytes + sum(array.nbytes for each in self.segments for array in each.arrays)

    def open(self, wanted: Array, terms_of: Callable[[int], Array | None]) -> Array:
        """Takes from its files what they have of these rows of key and arrival, in order of key. Returns the others."""
        for segment in self._folder.open(self._id) if self._folder else ():
            at, arrivals = wanted[:, 0].searchsorted(segment.keys), segment.arrays.arrivals
            found = np.vstack([wanted, [-1, -1]])[at]
            segment.current = (found[:, 0] == segment.keys) & (found[:, 1] == arrivals)
            # A database that was restored or made anew has given the same numbers to other articles.
            newest = int(np.argmax(np.where(segment.current, arrivals, -1)))
            stored = terms_of(int(segment.keys[newest])) if 2 * len(segment) > len(at) else None
            if stored is not None and np.array_equal(stored, segment.terms_of(newest)):
                self.segments.append(segment)
                wanted = np.delete(wanted, at[segment.current], axis=0)
            else:
                _delete(segment.file)
        return wanted

    def add_arrival(self, key: int, arrival: int, vector: Vector) -> None:
        self.add(key, vector)
        self._arrivals[key] = arrival

    def remove_all(self, keys: Iterable[int]) -> None:
        super().remove_all(keys := list(keys))
        for segment in self.segments:
            segment.remove(np.array(keys, np.int64))

    def seal_if_full(self) -> None:
        """For loading, where small segments would only be merged again."""
        if self._count >= _MOST_ARTICLES or self._used >= _MOST_TERMS:
            self._seal()

    def search(self, queries: Queries, rows: Array) -> None:
        # Here and not on adding, since by now the articles are committed.
        if self._count >= SEALED_FROM:
            self._seal()
        for segment in self.segments:
            segment.search(queries, rows)
        super().search(queries, rows)

    def _seal(self) -> None:
        """The new segment takes in those before it that are not much larger, so that a shard has few."""
        vectors = self.take_all()
        merged = [Segment.of(vectors, np.array([self._arrivals[key] for key in vectors.entries[:, 0].tolist()]))]
        self._arrivals.clear()
        while self.segments and _may_merge(self.segments[-1], merged):
            merged.append(self.segments.pop())
        segment = Segment.merged(merged) if len(merged) > 1 else merged[0]
        self.segments.append(self._folder.save(self._id, segment) if self._folder else segment)
        for each in merged:
            _delete(each.file)


def _may_merge(earlier: Segment, later: Sequence[Segment]) -> bool:
    articles, terms = sum(map(len, later)), sum(len(each.arrays.terms) for each in (earlier, *later))
    return len(earlier) < 1.5 * articles and len(earlier) + articles <= _MOST_ARTICLES and terms <= _MOST_TERMS

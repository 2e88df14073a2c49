"""Scores a batch's pairs before its transaction, so that no writer waits for a scorer."""

from collections.abc import Callable, Sequence

import numpy as np

from matcher.archive import Entry
from matcher.arrays import Array
from matcher.clusterer import Score
from matcher.scoring.scorer import Pairs
from matcher.tfidf.document import Document
from matcher.tfidf.snapshot import snapshot_is_due
from storage.reading.archive import StoredArchive, arrivals
from storage.writing import articles
from storage.writing.locks import LanguageLock
from streams.ingest.triage import Incoming
from streams.transaction import Writer

_UNUSED_KEYS = 2**62
ScoreAt = Callable[[str, int, Pairs], Array]  # in a language, under an IDF snapshot


class Prescored:
    """The transaction retrieves again. What has changed by then, it scores with `rest`."""

    def __init__(self, rest: Score) -> None:
        self._rest = rest
        self._rows: dict[tuple[int, int, int], Array] = {}
        self._held: list[Pairs] = []  # so that no other profile gets the id() of one of these

    def add(self, writer: Writer, batch: Sequence[Incoming], score: ScoreAt) -> None:
        for language in sorted({each.article.language for each in batch}):
            snapshot, pairs = _likely_pairs(writer, language, batch)
            self._held.append(pairs)
            for pair, row in zip(pairs, score(language, snapshot, pairs), strict=True):
                self._rows[_key(snapshot, pair)] = row

    def __call__(self, lock: LanguageLock, pairs: Pairs) -> Array:
        scores, missing = np.empty((len(pairs), 3), np.float32), []
        for at, pair in enumerate(pairs):
            if (row := self._rows.get(_key(lock.snapshot, pair))) is None:
                missing.append(at)
            else:
                scores[at] = row
        scores[missing] = self._rest([pairs[at] for at in missing])
        return scores


def _key(snapshot: int, pair: tuple[Document, Document]) -> tuple[int, int, int]:
    """An article that was changed, or read again, has another profile object."""
    return snapshot, id(pair[0].profile), id(pair[1].profile)


def _likely_pairs(writer: Writer, language: str, batch: Sequence[Incoming]) -> tuple[int, Pairs]:
    with writer.database.reading() as connection:
        known, first = articles.find(connection, (each.identity for each in batch)), arrivals(connection, language)
        new = {
            each.identity: each for each in batch if each.article.language == language and each.identity not in known
        }
        entries = [
            Entry(_UNUSED_KEYS + at, first + at, each.article.published_at, each.profile)
            for at, each in enumerate(new.values())
            if each.profile
        ]
        try:
            with writer.stopwatch("retrieve"):
                clusterer = writer.caught_up(connection, language)
                snapshot = writer.caches[language].snapshot
                if not entries or snapshot_is_due(snapshot, first):
                    return snapshot, []
                return snapshot, clusterer.pairs(StoredArchive(connection, language, writer.models.profiler), entries)
        except BaseException:
            writer.caches.clear()  # a shard may be half loaded
            raise

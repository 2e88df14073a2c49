"""Takes batches of articles into the database."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from matcher.archive import Entry
from matcher.article import Article
from matcher.clusterer import Score
from matcher.text.profile import Profile
from matcher.text.search_terms import index_terms
from storage.errors import WriteConflictError
from storage.writing import articles, clusters, locks
from streams.ingest.collisions import check_replacements
from streams.ingest.prepare import Prepared, guess_section
from streams.ingest.triage import Arrival, Incoming, triage, turn_away
from streams.ingest.updates import apply_updates
from streams.report import IngestReport
from streams.second_opinions import reconsider
from streams.sources.refusals import Refusal
from streams.transaction import Fence, Writer, WriteTransaction

_CONFLICT_RETRIES = 3


class Begun(NamedTuple):
    incoming: list[Incoming]
    unseen: list[int]  # positions among those
    refusals: list[Refusal]


class Pipeline:
    def __init__(self, writer: Writer, score_for: Callable[[locks.LanguageLock], Score] | None = None) -> None:
        """`score_for` stands in for the models' own scorer, to have the work done elsewhere."""
        self.writer = writer
        self.seconds: dict[str, float] = defaultdict(float)
        self._models = writer.models
        self._score_for = score_for or (lambda _: self._models.scorer)

    def begin(self, batch: Sequence[Article | Refusal]) -> Begun:
        """Needs no lock. Versions that are already stored are not profiled again."""
        with self._timed("look up"):
            incoming = [Incoming.of(item) for item in batch if isinstance(item, Article)]
            self.writer.database.prepare()
            with self.writer.database.reading() as connection:
                known = articles.find(connection, (each.identity for each in incoming))
            seen = [
                each.identity in known and each.fingerprint in known[each.identity].fingerprints for each in incoming
            ]
        unseen = [at for at, stored in enumerate(seen) if not stored]
        return Begun(incoming, unseen, [item for item in batch if isinstance(item, Refusal)])

    def finish(self, begun: Begun, prepared: Sequence[Prepared] | None, *, replace: bool) -> IngestReport:
        """`prepared` is a helper's work on the unseen articles."""
        incoming = list(begun.incoming)
        with self._timed("profile"):
            for number, at in enumerate(begun.unseen):
                if prepared is None:
                    incoming[at] = incoming[at]._replace(profile=self._models.profiler(incoming[at].article))
                else:
                    profile, terms, section = prepared[number]
                    incoming[at] = incoming[at].completed(Profile.from_bytes(profile), terms, section)
        return self.commit(incoming, begun.refusals, replace=replace)

    def commit(
        self, batch: Sequence[Incoming], refusals: Sequence[Refusal], *, replace: bool, fence: Fence | None = None
    ) -> IngestReport:
        """When this returns, the whole batch is durable. Only then may its source be told that it was taken."""
        if any(each.profile for each in batch):
            _ = self._models.scorer, self._models.headlines  # loading can take seconds, which no writer should wait for
        batch = list(map(self._completed, batch))
        for _attempt in range(_CONFLICT_RETRIES):
            with suppress(WriteConflictError):
                return self._commit(batch, refusals, replace, fence)
        return self._commit(batch, refusals, replace, fence)

    def _completed(self, incoming: Incoming) -> Incoming:
        article, _, profile, terms = incoming
        if profile is None or terms is not None:
            return incoming
        with self._timed("sections"):
            section = guess_section(self._models.trained, self._models.settings, article, profile)
        with self._timed("search terms"):
            return incoming.completed(profile, index_terms(article.title, article.text), section)

    def _commit(
        self, batch: Sequence[Incoming], refusals: Sequence[Refusal], replace: bool, fence: Fence | None
    ) -> IngestReport:
        """The one place that orders a batch's steps."""
        report = IngestReport()
        with self._timed("commit"), self.writer.transaction(fence) as transaction:
            connection = transaction.connection
            # 1. Lock the batch's languages, and those that its articles are stored under. Caches catch up.
            transaction.lock(each.article.language for each in batch if each.profile)
            known = articles.find(connection, (each.identity for each in batch))
            while unlocked := _stored_languages(batch, known) - transaction.locked.keys():
                transaction.lock(unlocked)
                known = articles.find(connection, (each.identity for each in batch))
            # 2. Drop repeats and what was deleted, and stop if the ids belong to other articles.
            deleted = articles.deleted(connection, (each.identity for each in batch))
            refusals = [*refusals, *turn_away(batch, deleted, report)]
            report.refuse(refusals)
            batch = [each for each in batch if each.identity not in deleted]
            arrivals = triage(batch, known, report)
            old_profiles = articles.profiles(connection, [arrival.stored.key for arrival in arrivals if arrival.stored])
            if not replace:
                check_replacements(batch, known, old_profiles)
            for arrival, fresh_id in zip(arrivals, locks.fresh_ids(connection, len(arrivals)), strict=True):
                arrival.key, arrival.fresh_id = arrival.stored.key if arrival.stored else fresh_id, fresh_id
            # 3. Apply updates, then place what has no place.
            unplaced = apply_updates(transaction, arrivals, old_profiles)
            for language in transaction.locked:
                if own := [arrival for arrival in unplaced if arrival.article.language == language]:
                    self._place(transaction, language, own)
            # 4. Note the versions and refusals. Leaving the transaction appends the change log and commits.
            articles.save_fingerprints(connection, ((a.key, each) for a in arrivals for each in a.fingerprints))
            articles.save_refusals(connection, ((each.origin, each.reason, each.content) for each in refusals))
        return report

    def _place(self, transaction: WriteTransaction, language: str, arrivals: Sequence[Arrival]) -> None:
        locked = transaction.locked[language]
        clusterer, archive = locked.clusterer, locked.archive
        entries = [Entry(a.key, locked.lock.next_arrival(), a.article.published_at, a.profile) for a in arrivals]
        with self._timed("retrieve"):
            candidates = clusterer.retriever.retrieve(archive, entries)
        with self._timed("score"):
            links = clusterer.score(entries, candidates, self._score_for(locked.lock))
        if self._models.headlines:
            with self._timed("headlines"):
                arriving = {arrival.key: arrival.article for arrival in arrivals}
                links = reconsider(self._models, transaction.connection, clusterer.documents, arriving, links)
        with self._timed("place"):
            outcome = clusterer.decide(archive, entries, candidates, links, [a.fresh_id for a in arrivals])
            clusterer.remember(archive, outcome)
        with self._timed("store"):
            placed = [
                articles.Version(a.article, entry, a.search_terms) for a, entry in zip(arrivals, entries, strict=True)
            ]
            model = self._models.model_id
            transaction.entries += clusters.save_outcome(transaction.connection, locked.lock, placed, outcome, model)

    @contextmanager
    def _timed(self, stage: str) -> Iterator[None]:
        """A stage is charged only for the time that the stages inside it did not take."""
        started, inner = time.perf_counter(), sum(self.seconds.values())
        try:
            yield
        finally:
            self.seconds[stage] += time.perf_counter() - started - (sum(self.seconds.values()) - inner)


def _stored_languages(batch: Sequence[Incoming], known: dict[articles.Identity, articles.Stored]) -> set[str]:
    return {known[each.identity].language for each in batch if each.profile and each.identity in known}

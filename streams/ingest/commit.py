"""Takes one prepared batch into the database, in one transaction."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from matcher.archive import KeyedProfile
from matcher.errors import ConflictError
from storage import articles, clusters, locks
from storage.errors import WriteConflictError
from streams.ingest.collisions import Collisions, colliding, emptying
from streams.ingest.identity import identified
from streams.ingest.triage import MAX_VERSIONS, Arrival, Incoming, triage, turn_away
from streams.ingest.updates import apply_updates
from streams.reports import IngestReport
from streams.second_opinions import score_edges
from streams.sources.formats.rows import Row
from streams.sources.records import fingerprint
from streams.sources.refusals import Refusal
from streams.transaction import Fence, Writer, WriteTransaction

_CONFLICT_RETRIES = 3
_ASK = "Give this source its own --namespace, or pass --replace if that is meant"


def commit(
    writer: Writer,
    batch: Sequence[Incoming],
    refusals: Sequence[Refusal],
    *,
    collisions: Collisions,
    fence: Fence | None = None,
) -> IngestReport:
    """When this returns, the whole batch is durable. Only then may its source be told that it was taken.

    The report lists every refusal: first those that were given, and then the batch's own.
    """
    if any(each.profile for each in batch):
        _ = writer.models.scorer, writer.models.headlines  # loading can take seconds, which no writer should wait for
    attempt = partial(_commit, writer, batch, refusals, collisions, fence)
    for _retry in range(_CONFLICT_RETRIES):
        with suppress(WriteConflictError):
            return attempt()
    return attempt()


def _commit(
    writer: Writer,
    batch: Sequence[Incoming],
    refusals: Sequence[Refusal],
    collisions: Collisions,
    fence: Fence | None,
) -> IngestReport:
    """The one place that orders a batch's steps."""
    report = IngestReport()
    with writer.stopwatch("commit"), writer.transaction(fence) as transaction:
        connection = transaction.connection
        # 1. Lock the batch's languages, and those that its articles are stored under. Caches catch up.
        given, unlocked = batch, {each.article.language for each in batch if each.profile}
        while True:
            transaction.lock(unlocked)
            batch = identified(connection, given)
            known = articles.find(connection, (each.identity for each in batch))
            if not (unlocked := _stored_languages(batch, known) - transaction.locked.keys()):
                break
        # 2. Drop repeats, what was deleted, and what would destroy a stored article.
        deleted = articles.deleted(connection, (each.identity for each in batch))
        refusals = [*refusals, *turn_away(batch, deleted, report)]
        batch = [each for each in batch if each.identity not in deleted]
        updated = {known[each.identity].key for each in batch if each.identity in known and not each.is_among(known)}
        old_profiles = articles.profiles(connection, updated, writer.models.profiler)
        collided = colliding(batch, known, old_profiles, collisions)
        if collided and collisions == "stop at many":
            ids = ", ".join(batch[at].article.id for at in collided[:3])
            raise ConflictError(
                "stopped: {count} articles (ids {ids}, ...) would replace unrelated ones with the same id. {ask}",
                count=len(collided),
                ids=ids,
                ask=_ASK,
            )
        reasons = dict.fromkeys(collided, f"it would replace an unrelated article with the same id. {_ASK}")
        reasons |= dict.fromkeys(
            emptying(connection, batch, known), "its text is a placeholder or a site's notice, so the stored one stays"
        )
        refusals += [
            Row(articles.refusal_origin(batch[at].article.id), batch[at].article.record).refused(reasons[at])
            for at in reasons
        ]
        report.refused, report.refusals = len(refusals), refusals
        full = articles.load(
            connection, [each.key for each in known.values() if len(each.fingerprints) >= MAX_VERSIONS]
        )
        current = {(each.namespace, each.id): fingerprint(each.record) for each, _ in full}
        arrivals = triage([each for at, each in enumerate(batch) if at not in reasons], known, current, report)
        for arrival, fresh_id in zip(arrivals, locks.fresh_ids(connection, len(arrivals)), strict=True):
            arrival.key, arrival.fresh_id = arrival.stored.key if arrival.stored else fresh_id, fresh_id
        # 3. Apply updates, then place what has no place.
        unplaced = apply_updates(transaction, arrivals, old_profiles)
        for language in transaction.locked:
            if own := [arrival for arrival in unplaced if arrival.article.language == language]:
                _place(writer, transaction, language, own)
        # 4. Note the versions and refusals. Leaving the transaction appends the change log and commits.
        articles.save_fingerprints(connection, ((a.key, each) for a in arrivals for each in a.fingerprints))
        articles.save_refusals(connection, ((each.origin, each.reason, each.content) for each in refusals))
    writer.merger.note(len(arrivals))
    return report


def _place(writer: Writer, transaction: WriteTransaction, language: str, arrivals: Sequence[Arrival]) -> None:
    models, connection, locked = writer.models, transaction.connection, transaction.locked[language]
    entries = [KeyedProfile(a.key, locked.lock.next_arrival(), a.article.published_at, a.profile) for a in arrivals]
    score = partial(score_edges, models, connection, {a.key: a.article for a in arrivals}, models.scorer)
    outcome = locked.clusterer.cluster(
        locked.archive, entries, [a.fresh_id for a in arrivals], score, timed=writer.stopwatch
    )
    with writer.stopwatch("store"):
        placed = [
            articles.Version(a.article, e, a.search_terms, a.mentions) for a, e in zip(arrivals, entries, strict=True)
        ]
        transaction.entries += clusters.save_outcome(connection, locked.lock, placed, outcome, models.model_id)


def _stored_languages(batch: Sequence[Incoming], known: dict[articles.Identity, articles.Stored]) -> set[str]:
    return {known[each.identity].language for each in batch if each.profile and each.identity in known}

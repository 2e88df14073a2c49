"""Takes one prepared batch into the database, in one transaction."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial

from matcher.archive import KeyedProfile
from matcher.article import Level
from matcher.errors import ConflictError
from matcher.profiled import Identity, ProfiledArticle
from matcher.text.profile import Profile, is_digest
from storage import articles, clusters, locks
from storage.changes import LogEntry
from storage.corrections import pinned_among, unpin
from storage.database import Connection
from storage.errors import WriteConflictError
from storage.window import texts_by_key
from streams.ingest import revisions, triage
from streams.ingest.identity import identified
from streams.ingest.triage import Collisions, Known
from streams.reports import IngestReport
from streams.retrying import retry
from streams.sources.formats.rows import Row
from streams.sources.refusals import Refusal
from streams.transaction import Fence, Writer, WriteTransaction

_ATTEMPTS = 4
_ASK = "Give this source its own --namespace, or pass --replace if that is meant"


def commit(
    writer: Writer,
    batch: Sequence[ProfiledArticle],
    refusals: Sequence[Refusal],
    *,
    collisions: Collisions,
    fence: Fence | None = None,
) -> IngestReport:
    """When this returns, the whole batch is durable. Only then may its source be told that it was taken.

    The report lists every refusal: first those that were given, and then the batch's own.
    """
    if batch:
        _ = writer.models.scorer  # loading can take seconds, which no other writer should wait for
    return retry(partial(_commit, writer, batch, refusals, collisions, fence), WriteConflictError, attempts=_ATTEMPTS)


def _commit(
    writer: Writer,
    batch: Sequence[ProfiledArticle],
    refusals: Sequence[Refusal],
    collisions: Collisions,
    fence: Fence | None,
) -> IngestReport:
    """The one place that orders a batch's steps."""
    report = IngestReport()
    with writer.stopwatch("commit"), writer.transaction(fence) as transaction:
        connection = transaction.connection
        # 1. Lock the batch's languages, and those that its articles are stored under. Caches catch up.
        given, unlocked = batch, {each.article.language for each in batch}
        while True:
            transaction.lock(unlocked)
            batch = identified(connection, given)
            known = articles.find(connection, (each.identity for each in batch))
            if not (unlocked := {each.language for each in known.values()} - transaction.locked.keys()):
                break
        # 2. Drop what was deleted, repeats, and what would destroy a stored article.
        deleted = articles.deleted_versions(connection, (each.identity for each in batch))
        seen = articles.stored_versions(connection, known)
        refusals = [*refusals, *triage.turn_away(batch, deleted, report)]
        batch = triage.without_repeats([each for each in batch if each.identity not in deleted], seen, report)
        updated = {known[each.identity].key for each in batch if each.identity in known}
        old_profiles = articles.profiles(connection, updated, writer.models.profiler)
        destructive = _destructive(connection, batch, known, old_profiles, collisions)
        refusals += destructive.values()
        report.refused, report.refusals = len(refusals), refusals
        batch = revisions.dated(connection, [each for at, each in enumerate(batch) if at not in destructive], known)
        batch, to_remember = triage.latest_versions(connection, batch, known, seen, report)
        # 3. Apply updates, then place what has no place. A fresh id is a new article's key, and names what it starts.
        fresh_ids = dict(zip((each.identity for each in batch), locks.fresh_ids(connection, len(batch)), strict=True))
        keys = fresh_ids | {identity: stored.key for identity, stored in known.items()}
        unplaced = _apply_updates(transaction, batch, known, old_profiles)
        for language in transaction.locked:
            if own := [each for each in unplaced if each.article.language == language]:
                _place(writer, transaction, own, keys, fresh_ids)
        # 4. Note the versions and refusals. Leaving the transaction appends the change log and commits.
        versions = ((keys[identity], each) for identity, unseen in to_remember.items() for each in unseen)
        articles.save_fingerprints(connection, versions)
        articles.save_refusals(connection, ((each.origin, each.reason, each.content) for each in refusals))
    writer.merger.note(len(batch))
    return report


def _destructive(
    connection: Connection,
    batch: Sequence[ProfiledArticle],
    known: Known,
    old_profiles: Mapping[int, Profile],
    collisions: Collisions,
) -> dict[int, Refusal]:
    """By position, the refusal of each update that would destroy a stored article."""
    collided = triage.colliding(batch, known, old_profiles, collisions)
    if collided and collisions == "stop at many":
        ids = ", ".join(batch[at].article.id for at in collided[:3])
        raise ConflictError(
            "stopped: {count} articles (ids {ids}, ...) would replace unrelated ones with the same id. {ask}",
            count=len(collided),
            ids=ids,
            ask=_ASK,
        )
    reasons = dict.fromkeys(collided, f"it would replace an unrelated article with the same id. {_ASK}")
    for at in triage.emptying(connection, batch, known):
        reasons[at] = "its text is a placeholder or a site's notice, so the stored one stays"
    return {
        at: Row(articles.refusal_origin(batch[at].article.id), batch[at].article.record).refused(reason)
        for at, reason in reasons.items()
    }


def _apply_updates(
    transaction: WriteTransaction, batch: Sequence[ProfiledArticle], known: Known, old_profiles: Mapping[int, Profile]
) -> list[ProfiledArticle]:
    """A revised original keeps its place, as does an article that a correction pins. Returns the articles to place."""
    connection, unplaced = transaction.connection, []
    pinned = pinned_among(connection, [known[each.identity].key for each in batch if each.identity in known])
    keys: dict[str, set[int]] = defaultdict(set)
    changed: dict[str, dict[Level, set[int]]] = defaultdict(lambda: {"event": set(), "story": set()})
    for profiled in batch:
        stored, new = known.get(profiled.identity), profiled.profile
        if stored is None:
            unplaced.append(profiled)
            continue
        language, old = stored.language, old_profiles.get(stored.key)
        keys[language].add(stored.key)
        changed[language]["event"].add(stored.event)
        changed[language]["story"].add(stored.story)
        revised = stored.original is None and old and triage.are_related(old, new) and is_digest(old) == is_digest(new)
        if language == profiled.article.language and (revised or stored.key in pinned):
            articles.save(connection, [(profiled, _keyed(transaction, profiled, stored.key))])
        else:
            unplaced.append(profiled)
            unpin(connection, pinned & {stored.key})
            for repost, original in articles.detach(connection, stored.key):
                keys[language].add(repost)
                entry = LogEntry("article.placed", language, repost, original, stored.event, stored.story)
                transaction.entries.append(entry)
        transaction.entries.append(LogEntry("article.updated", language, stored.key))
    for language in keys:
        transaction.resummarise(language, keys[language], changed[language])
    return unplaced


def _place(
    writer: Writer,
    transaction: WriteTransaction,
    batch: Sequence[ProfiledArticle],
    keys: Mapping[Identity, int],
    fresh_ids: Mapping[Identity, int],
) -> None:
    """The articles are all of one language."""
    language = batch[0].article.language
    models, connection, locked = writer.models, transaction.connection, transaction.locked[language]
    entries = [_keyed(transaction, each, keys[each.identity]) for each in batch]
    texts = partial(texts_by_key, connection, language, {keys[each.identity]: each.article for each in batch})
    score = partial(models.scorer.edges, language, texts)
    outcome = locked.clusterer.cluster(
        locked.archive, entries, [fresh_ids[each.identity] for each in batch], score, timed=writer.stopwatch
    )
    with writer.stopwatch("store"):
        placed = list(zip(batch, entries, strict=True))
        transaction.entries += clusters.save_outcome(connection, locked.lock, placed, outcome, models.model_id)


def _keyed(transaction: WriteTransaction, profiled: ProfiledArticle, key: int) -> KeyedProfile:
    """Gives the article the next position in its language's stream."""
    arrival = transaction.locked[profiled.article.language].lock.next_arrival()
    return KeyedProfile(key, arrival, profiled.article.published_at, profiled.profile)

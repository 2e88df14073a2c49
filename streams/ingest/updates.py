"""Applies new versions of stored articles."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from matcher.archive import KeyedProfile
from matcher.article import Level
from matcher.text.profile import Profile, is_digest
from storage import articles
from storage.changes import LogEntry
from storage.corrections import pinned_among, unpin
from streams.ingest.collisions import are_related
from streams.ingest.triage import Arrival
from streams.transaction import WriteTransaction


def apply_updates(
    transaction: WriteTransaction, arrivals: Sequence[Arrival], old_profiles: Mapping[int, Profile]
) -> list[Arrival]:
    """A revised original keeps its place, as does an article that a correction pins. Returns the arrivals to place."""
    unplaced = []
    pinned = pinned_among(transaction.connection, [arrival.key for arrival in arrivals if arrival.stored])
    keys: dict[str, set[int]] = defaultdict(set)
    changed: dict[str, dict[Level, set[int]]] = defaultdict(lambda: {"event": set(), "story": set()})
    for arrival in arrivals:
        stored, article = arrival.stored, arrival.article
        if stored is None:
            unplaced.append(arrival)
            continue
        language, place = stored.language, (stored.event_id, stored.story_id)
        keys[language].add(stored.key)
        changed[language]["event"].add(stored.event_id)
        changed[language]["story"].add(stored.story_id)
        old = old_profiles.get(stored.key)
        revised = stored.duplicate_of is None and old and are_related(old, arrival.profile)
        revised = revised and old and is_digest(old) == is_digest(arrival.profile)
        if language == article.language and (revised or stored.key in pinned):
            entry = KeyedProfile(
                stored.key, transaction.locked[language].lock.next_arrival(), article.published_at, arrival.profile
            )
            articles.save(
                transaction.connection, [articles.Version(article, entry, arrival.search_terms, arrival.mentions)]
            )
        else:
            unplaced.append(arrival)
            unpin(transaction.connection, pinned & {stored.key})
            for repost, original in articles.detach(transaction.connection, stored.key):
                keys[language].add(repost)
                transaction.entries.append(LogEntry("article.placed", language, repost, original, *place))
        transaction.entries.append(LogEntry("article.updated", language, stored.key))
    for language in keys:
        transaction.resummarise(language, keys[language], changed[language])
    return unplaced

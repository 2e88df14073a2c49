"""Keeps an update from destroying a stored article: by an id that collides, or by a placeholder for its text."""

from collections.abc import Mapping, Sequence

import numpy as np

from matcher.text.profile import Profile
from storage.database import Connection
from storage.writing import articles
from storage.writing.articles import Identity, Stored
from streams.ingest.identity import has_weak_id
from streams.ingest.triage import Incoming
from streams.sources.placeholders import PLACEHOLDER_FIELD

_RELATED = 0.4
_MANY = 3


def are_related(old: Profile, new: Profile) -> bool:
    """Measured against the shorter version, so that a teaser and its full text are related."""
    shared = len(np.intersect1d(old.terms, new.terms, assume_unique=True))
    return shared >= _RELATED * min(len(old.terms), len(new.terms))


def colliding(
    batch: Sequence[Incoming], known: Mapping[Identity, Stored], profiles: Mapping[int, Profile]
) -> list[int]:
    """The positions of updates that are unrelated to what they replace, if they are many, and most.

    That is what two exports numbered from 1 do.
    """
    current = {identity: profiles[stored.key] for identity, stored in known.items() if stored.key in profiles}
    updates, unrelated = 0, []
    for at, incoming in enumerate(batch):
        if incoming.profile is None or incoming.is_among(known) or has_weak_id(incoming.article):
            continue
        if incoming.identity in current:
            updates += 1
            if not are_related(current[incoming.identity], incoming.profile):
                unrelated.append(at)
        current[incoming.identity] = incoming.profile
    return unrelated if len(unrelated) >= _MANY and 2 * len(unrelated) > updates else []


def emptying(connection: Connection, batch: Sequence[Incoming], known: Mapping[Identity, Stored]) -> list[int]:
    """The positions of updates that came with a placeholder, where the article has a real text."""
    marked = {each.identity for each in batch if PLACEHOLDER_FIELD in each.article.record}
    stored = articles.load(connection, [known[identity].key for identity in marked & known.keys()])
    real = {(old.namespace, old.id): old.text for old, _ in stored if PLACEHOLDER_FIELD not in old.record}
    found = []
    for at, incoming in enumerate(batch):
        if incoming.identity not in marked or incoming.is_among(known):
            continue
        if PLACEHOLDER_FIELD not in incoming.article.record:
            real[incoming.identity] = incoming.article.text
        elif len(real.get(incoming.identity, "")) > len(incoming.article.text):
            found.append(at)
    return found

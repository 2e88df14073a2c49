"""Keeps an update from destroying a stored article: by an id that collides, or by a placeholder for its text."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from matcher.article import Article
from matcher.text.profile import Profile
from storage import articles
from storage.articles import Identity, Stored
from storage.database import Connection
from streams.ingest.identity import has_weak_id
from streams.ingest.triage import Incoming
from streams.sources.placeholders import PLACEHOLDER_FIELD, may_be_notice

_RELATED = 0.4
_MANY = 3

# What to do with updates that are unrelated to the articles that they would replace.
Collisions = Literal["replace", "stop at many", "refuse many", "refuse each"]


def are_related(old: Profile, new: Profile) -> bool:
    """Measured against the shorter version, so that a teaser and its full text are related."""
    shared = len(np.intersect1d(old.terms, new.terms, assume_unique=True))
    return shared >= _RELATED * min(len(old.terms), len(new.terms))


def colliding(
    batch: Sequence[Incoming], known: Mapping[Identity, Stored], profiles: Mapping[int, Profile], rule: Collisions
) -> list[int]:
    """The positions of the updates that the rule does not allow.

    Two exports numbered from 1 give "many": at least three updates, and most of the batch's, are unrelated.
    """
    if rule == "replace":
        return []
    current = {identity: profiles[stored.key] for identity, stored in known.items() if stored.key in profiles}
    updates, unrelated = 0, []
    for at, incoming in enumerate(batch):
        if incoming.profile is None or incoming.is_among(known) or has_weak_id(incoming.article):
            continue
        if incoming.identity in current and not incoming.may_replace:
            updates += 1
            if not are_related(current[incoming.identity], incoming.profile):
                unrelated.append(at)
                continue
        current[incoming.identity] = incoming.profile
    many = len(unrelated) >= _MANY and 2 * len(unrelated) > updates
    return unrelated if many or rule == "refuse each" else []


def emptying(connection: Connection, batch: Sequence[Incoming], known: Mapping[Identity, Stored]) -> list[int]:
    """The positions of updates that would put a placeholder or a site's notice in the place of a real text."""
    unseen = {at: each for at, each in enumerate(batch) if not each.is_among(known)}
    stored = articles.load(connection, {known[each.identity].key for each in unseen.values() if each.identity in known})
    current, found = {(old.namespace, old.id): old for old, _ in stored}, []
    for at, incoming in unseen.items():
        if incoming.identity in current and _empties(current[incoming.identity], incoming.article):
            found.append(at)
        else:
            current[incoming.identity] = incoming.article
    return found


def _empties(old: Article, new: Article) -> bool:
    if PLACEHOLDER_FIELD in old.record or not old.text or old.text == new.text:
        return False
    if PLACEHOLDER_FIELD in new.record:
        return len(old.text) > len(new.text)
    return may_be_notice(new.text, f"{old.title} {old.text}")

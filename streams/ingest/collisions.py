"""Notices a source whose ids collide with another's, as two exports numbered from 1 do."""

from collections.abc import Mapping, Sequence

import numpy as np

from matcher.errors import ConflictError
from matcher.text.profile import Profile
from storage.writing.articles import Identity, Stored
from streams.ingest.triage import Incoming

_RELATED = 0.4
_MANY = 3


def are_related(old: Profile, new: Profile) -> bool:
    """Measured against the shorter version, so that a teaser and its full text are related."""
    shared = len(np.intersect1d(old.terms, new.terms, assume_unique=True))
    return shared >= _RELATED * min(len(old.terms), len(new.terms))


def check_replacements(
    batch: Sequence[Incoming], known: Mapping[Identity, Stored], profiles: Mapping[int, Profile]
) -> None:
    """Raises if many of the batch's updates, and most, would put an unrelated article in another's place."""
    current = {identity: profiles[stored.key] for identity, stored in known.items() if stored.key in profiles}
    updates, unrelated = 0, []
    for incoming in batch:
        if incoming.profile is None or incoming.is_among(known):
            continue
        if incoming.identity in current:
            updates += 1
            if not are_related(current[incoming.identity], incoming.profile):
                unrelated.append(incoming.article.id)
        current[incoming.identity] = incoming.profile
    if len(unrelated) >= _MANY and 2 * len(unrelated) > updates:
        raise ConflictError(
            f"stopped: {len(unrelated)} articles (ids {', '.join(unrelated[:3])}, ...) would replace unrelated ones "
            "with the same id. Give this source its own --namespace, or pass --replace if that is meant"
        )

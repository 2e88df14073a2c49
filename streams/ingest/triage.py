"""Sorts a batch into new articles, updates, repeats, and updates that would destroy a stored article."""

from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from matcher.article import Article
from matcher.profiled import Identity, ProfiledArticle
from matcher.text.profile import Profile
from storage import articles
from storage.articles import Fingerprints, PlacedArticle
from storage.database import Connection
from streams.ingest.identity import has_weak_id
from streams.reports import IngestReport
from streams.sources.placeholders import PLACEHOLDER_FIELD, may_be_notice
from streams.sources.records import fingerprint
from streams.sources.refusals import Refusal

# Later ones are not remembered. Forgetting the earliest instead would let a replay end on an old version.
MAX_VERSIONS = 1000
_RELATED = 0.4
_MANY = 3

# What to do with updates that are unrelated to the articles that they would replace.
Collisions = Literal["replace", "stop at many", "refuse many", "refuse each"]
Known = Mapping[Identity, PlacedArticle]


def turn_away(batch: Sequence[ProfiledArticle], deleted: Fingerprints, report: IngestReport) -> list[Refusal]:
    """A deleted article stays deleted. A version not seen before is refused, and its text is not kept."""
    returning = [each for each in batch if each.identity in deleted]
    unseen = [each.article.id for each in returning if each.fingerprint not in deleted[each.identity]]
    report.repeated += len(returning) - len(unseen)
    return [Refusal(articles.refusal_origin(each), "an article with this id was deleted", b"") for each in unseen]


def without_repeats(
    batch: Sequence[ProfiledArticle], seen: Fingerprints, report: IngestReport
) -> list[ProfiledArticle]:
    unseen = [each for each in batch if each.fingerprint not in seen.get(each.identity, ())]
    report.repeated += len(batch) - len(unseen)
    return unseen


def are_related(old: Profile, new: Profile) -> bool:
    """Measured against the shorter version, so that a teaser and its full text are related."""
    shared = len(np.intersect1d(old.terms, new.terms, assume_unique=True))
    return shared >= _RELATED * min(len(old.terms), len(new.terms))


def colliding(
    batch: Sequence[ProfiledArticle], known: Known, profiles: Mapping[int, Profile], rule: Collisions
) -> list[int]:
    """The positions of the updates that the rule does not allow.

    Two exports numbered from 1 give "many": at least three updates, and most of the batch's, are unrelated.
    """
    if rule == "replace":
        return []
    current = {identity: profiles[stored.key] for identity, stored in known.items() if stored.key in profiles}
    updates, unrelated = 0, []
    for at, profiled in enumerate(batch):
        if has_weak_id(profiled.article):
            continue
        if profiled.identity in current and not profiled.may_replace:
            updates += 1
            if not are_related(current[profiled.identity], profiled.profile):
                unrelated.append(at)
                continue
        current[profiled.identity] = profiled.profile
    many = len(unrelated) >= _MANY and 2 * len(unrelated) > updates
    return unrelated if many or rule == "refuse each" else []


def emptying(connection: Connection, batch: Sequence[ProfiledArticle], known: Known) -> list[int]:
    """The positions of updates that would put a placeholder or a site's notice in the place of a real text."""
    stored = articles.load(connection, {known[each.identity].key for each in batch if each.identity in known})
    current, found = {(old.namespace, old.id): old for old, _ in stored}, []
    for at, profiled in enumerate(batch):
        if profiled.identity in current and _empties(current[profiled.identity], profiled.article):
            found.append(at)
        else:
            current[profiled.identity] = profiled.article
    return found


def _empties(old: Article, new: Article) -> bool:
    if PLACEHOLDER_FIELD in old.record or not old.text or old.text == new.text:
        return False
    if PLACEHOLDER_FIELD in new.record:
        return len(old.text) > len(new.text)
    return may_be_notice(new.text, f"{old.title} {old.text}")


def latest_versions(
    connection: Connection, batch: Sequence[ProfiledArticle], known: Known, seen: Fingerprints, report: IngestReport
) -> tuple[list[ProfiledArticle], dict[Identity, list[str]]]:
    """Each article's last unseen version, and the fingerprints to remember of all its versions in the batch."""
    # An article that has had too many versions may hold one that is not remembered.
    full = articles.load(connection, [known[each].key for each in seen if len(seen[each]) >= MAX_VERSIONS])
    current = {(each.namespace, each.id): fingerprint(each.record) for each, _ in full}
    latest: dict[Identity, ProfiledArticle] = {}
    to_remember: dict[Identity, list[str]] = {}
    for profiled in batch:
        identity = profiled.identity
        earlier, stored = to_remember.get(identity, []), seen.get(identity, set())
        if profiled.fingerprint in (*earlier, current.get(identity)):
            report.repeated += 1
            continue
        if identity in known or identity in latest:
            report.updated += 1
        else:
            report.new += 1
        versions = dict.fromkeys([*earlier, profiled.fingerprint, *_teaser_of(profiled.article)])
        to_remember[identity] = [each for each in versions if each not in stored][: max(0, MAX_VERSIONS - len(stored))]
        latest[identity], current[identity] = profiled, profiled.fingerprint
    return list(latest.values()), to_remember


def _teaser_of(article: Article) -> list[str]:
    """Its fingerprint counts as seen, so that it cannot replace the full text on a day when the page is down."""
    record = article.record
    return [fingerprint(record | {"text": record["teaser"], "teaser": None})] if "teaser" in record else []

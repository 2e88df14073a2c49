"""Sorts a batch into new articles, updates and repeats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from matcher.article import Article
from matcher.text.profile import Profile
from storage.articles import Identity, Stored, refusal_origin
from streams.ingest.prepare import Prepared
from streams.reports import IngestReport
from streams.sources.records import fingerprint
from streams.sources.refusals import Refusal

# Later ones are not remembered. Forgetting the earliest instead would let a replay end on an old version.
MAX_VERSIONS = 1000


class Incoming(NamedTuple):
    article: Article
    fingerprint: str
    profile: Profile | None = None  # left out for a version that is known to be stored
    search_terms: str | None = None
    mentions: str | None = None
    may_replace: bool = False  # its sender says that it replaces what has its id, however unrelated

    @classmethod
    def of(cls, article: Article) -> "Incoming":
        return cls(article, fingerprint(article.record))

    def completed(self, prepared: Prepared) -> "Incoming":
        article = replace(self.article, guessed_section=prepared.section)
        return self._replace(
            article=article, profile=prepared.profile, search_terms=prepared.search_terms, mentions=prepared.mentions
        )

    def is_among(self, known: Mapping[Identity, Stored]) -> bool:
        return self.identity in known and self.fingerprint in known[self.identity].fingerprints

    def outdated(self) -> set[str]:
        """The teaser that this version completes must not replace it, some day when the page cannot be had."""
        record = self.article.record
        return {fingerprint(record | {"text": record["teaser"], "teaser": None})} if "teaser" in record else set()

    @property
    def identity(self) -> Identity:
        return self.article.namespace, self.article.id


@dataclass(slots=True)
class Arrival:
    """The last unseen version of an article in a batch."""

    article: Article
    profile: Profile
    fingerprints: list[str]  # of its unseen versions in the batch, as far as they are to be remembered
    stored: Stored | None
    search_terms: str
    mentions: str | None
    key: int = 0
    fresh_id: int = 0


def triage(
    batch: Sequence[Incoming], known: dict[Identity, Stored], current: dict[Identity, str], report: IngestReport
) -> list[Arrival]:
    """`current` has the fingerprints of the stored versions that may not be remembered."""
    arrivals: dict[Identity, Arrival] = {}
    current = dict(current)
    for incoming in batch:
        stored, earlier = known.get(incoming.identity), arrivals.get(incoming.identity)
        unseen = earlier.fingerprints if earlier else []
        if incoming.fingerprint in (*unseen, current.get(incoming.identity)) or incoming.is_among(known):
            report.repeated += 1
            continue
        current[incoming.identity] = incoming.fingerprint
        if stored or earlier:
            report.updated += 1
        else:
            report.new += 1
        assert incoming.profile is not None and incoming.search_terms is not None
        seen = stored.fingerprints if stored else set()
        versions = [
            each for each in dict.fromkeys([*unseen, incoming.fingerprint, *incoming.outdated()]) if each not in seen
        ]
        del versions[max(0, MAX_VERSIONS - len(seen)) :]
        arrivals[incoming.identity] = Arrival(
            incoming.article, incoming.profile, versions, stored, incoming.search_terms, incoming.mentions
        )
    return list(arrivals.values())


def turn_away(batch: Sequence[Incoming], deleted: dict[Identity, set[str]], report: IngestReport) -> list[Refusal]:
    """A deleted article stays deleted. A version not seen before is refused, and its text is not kept."""
    returning = [each for each in batch if each.identity in deleted]
    unseen = [each.article.id for each in returning if each.fingerprint not in deleted[each.identity]]
    report.repeated += len(returning) - len(unseen)
    return [Refusal(refusal_origin(article_id), "an article with this id was deleted", b"") for article_id in unseen]

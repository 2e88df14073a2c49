"""Why an article is where it is."""

from collections.abc import Sequence
from math import isnan

from sqlalchemy import Connection, select

from matcher.clustering.cluster import Link, probability
from matcher.text.digests import reads_as_digest
from matcher.text.display import shared_keywords
from matcher.text.profile import Profile
from storage.backends.sql import AnyRow, among
from storage.links import unpack_links
from storage.reading.articles import WHOLE, key_of, summary
from storage.reading.views import Comparison, Explanation
from storage.schema import articles, pair_scores

_Text = tuple[str, str, Profile]
_ARTICLES_FOLLOWED = 30


def _text(row: AnyRow) -> _Text:
    return row.title, row.text, Profile.from_bytes(row.profile)


def comparisons(connection: Connection, own: _Text, links: Sequence[Link], original: int | None) -> list[Comparison]:
    """The likeliest first; for a repost, just its original."""
    scores: dict[int, list[float | None]] = {
        link.other: [link.cosine, *(None if isnan(odds) else probability(odds) for odds in link[2:])]
        for link in sorted(links, key=lambda link: -link.event - link.story)
    }
    if original is not None:
        scores = {original: [None] * 5}
    others = {row.key: row for row in connection.execute(WHOLE.where(among(connection, articles.c.key, scores)))}
    return [
        Comparison(
            summary(row), row.event_id, row.story_id, cosine, event, story, shared_keywords(own, _text(row)), *graph
        )
        for other, (cosine, event, story, *graph) in scores.items()
        if (row := others.get(other))
    ]


def explain(connection: Connection, article_id: str, namespace: str) -> Explanation:
    key = key_of(connection, article_id, namespace)
    own = connection.execute(WHOLE.where(articles.c.key == key)).one()
    packed = connection.scalar(select(pair_scores.c.links).where(pair_scores.c.key == key))
    compared = comparisons(connection, _text(own), unpack_links(packed) if packed else [], own.duplicate_of)
    return Explanation(
        article=summary(own),
        event_id=own.event_id,
        story_id=own.story_id,
        duplicate_of=None if own.duplicate_of is None else compared[0].article.id,
        decision=own.decision,
        event_probability=own.event_probability,
        story_probability=own.story_probability,
        model=own.model,
        idf_snapshot=own.snapshot,
        comparisons=compared,
        digest=reads_as_digest(own.title, own.text, own.language),
    )


def stories_compared_with(connection: Connection, story_id: int) -> set[int]:
    members = select(articles.c.key).where(articles.c.story_id == story_id).order_by(articles.c.published_at)
    packed = select(pair_scores.c.links).where(pair_scores.c.key.in_(members.limit(_ARTICLES_FOLLOWED)))
    keys = {link.other for links in connection.scalars(packed) for link in unpack_links(links)}
    return set(connection.scalars(select(articles.c.story_id).where(among(connection, articles.c.key, keys))))

"""Why an article is where it is."""

from sqlalchemy import Connection, select

from matcher.clustering.cluster import probability
from matcher.text.display import shared_keywords
from matcher.text.profile import Profile
from storage.links import unpack_links
from storage.reading.articles import key_of, summary
from storage.reading.views import Comparison, Explanation
from storage.schema import articles, contents, pair_scores
from storage.sql import AnyRow, among

_WHOLE = select(articles, contents.c.title, contents.c.text, contents.c.profile).join(
    contents, contents.c.key == articles.c.key
)


def _shared(a: AnyRow, b: AnyRow) -> list[str]:
    if not (a.profile and b.profile):
        return []
    first, second = ((row.title, row.text, Profile.from_bytes(row.profile)) for row in (a, b))
    return shared_keywords(first, second)


def explain(connection: Connection, article_id: str, namespace: str) -> Explanation:
    key = key_of(connection, article_id, namespace)
    own = connection.execute(_WHOLE.where(articles.c.key == key)).one()
    packed = connection.scalar(select(pair_scores.c.links).where(pair_scores.c.key == key))
    links = sorted(unpack_links(packed) if packed else [], key=lambda link: -link.event)
    scores: dict[int, tuple[float | None, float | None, float | None]] = {
        link.other: (link.cosine, probability(link.event), probability(link.story)) for link in links
    }
    if own.duplicate_of is not None:
        scores = {own.duplicate_of: (None, None, None)}
    others = {row.key: row for row in connection.execute(_WHOLE.where(among(connection, articles.c.key, scores)))}
    return Explanation(
        article=summary(own),
        event_id=own.event_id,
        story_id=own.story_id,
        duplicate_of=others[own.duplicate_of].id if own.duplicate_of is not None else None,
        decision=own.decision,
        event_probability=own.event_probability,
        story_probability=own.story_probability,
        model=own.model,
        idf_snapshot=own.snapshot,
        comparisons=[
            Comparison(summary(row), row.event_id, row.story_id, *values, _shared(own, row))
            for other, values in scores.items()
            if (row := others.get(other))
        ],
    )

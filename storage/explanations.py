"""Why an article is where it is."""

from collections.abc import Sequence
from math import isnan

from sqlalchemy import Connection, func, select

from matcher.article import Level
from matcher.clustering.cluster import Edge, probability
from matcher.text.digests import reads_as_digest
from matcher.text.display import shared_keywords
from matcher.text.profile import Profile
from storage import entities
from storage.backends.sql import AnyRow, among
from storage.clusters import unpack_edges
from storage.corrections import moves_of
from storage.export import WHOLE, key_of, summary
from storage.schema import MEMBERSHIP, articles, events, pair_scores
from storage.titles import cluster_titles
from storage.views import ArticleSummary, Comparison, Explanation, RunnerUp

_Text = tuple[str, str, Profile]
_ARTICLES_FOLLOWED = 30
_NAMES_SHOWN = 4
_ON_ARRIVAL = ("joined_event", "joined_story", "new_story")


def _text(row: AnyRow) -> _Text:
    return row.title, row.text, Profile.from_bytes(row.profile)


def comparisons(connection: Connection, own: _Text, edges: Sequence[Edge], original: int | None) -> list[Comparison]:
    """The likeliest first; for a repost, just its original."""
    scores: dict[int, list[float | None]] = {
        edge.other: [edge.cosine, *(None if isnan(odds) else probability(odds) for odds in edge[2:])]
        for edge in sorted(edges, key=lambda edge: -edge.event - edge.story)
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
    packed = connection.scalar(select(pair_scores.c.edges).where(pair_scores.c.key == key))
    compared = comparisons(connection, _text(own), unpack_edges(packed) if packed else [], own.duplicate_of)
    moves = moves_of(connection, key)
    decision = _decision(connection, own, moves, compared)
    beside = [each for each in compared if each.event_id == own.event_id]
    closest = next(iter(beside or (each for each in compared if each.story_id == own.story_id)), None)
    started = {"new_story": own.story_id, "joined_story": own.event_id}.get(decision, key)
    return Explanation(
        article=summary(own),
        event_id=own.event_id,
        story_id=own.story_id,
        duplicate_of=None if own.duplicate_of is None else compared[0].article.id,
        decision=decision,
        event_probability=own.event_probability,
        story_probability=own.story_probability,
        model=own.model,
        idf_snapshot=own.snapshot,
        comparisons=compared,
        digest=reads_as_digest(own.title, own.text, own.language),
        closest=closest.article if closest else None,
        shared_names=_shared_names(connection, key, closest.article) if closest else [],
        runner_up=_runner_up(connection, own, decision, compared),
        merged_since=started != key and _started_a_cluster(connection, key),
        correction_id=moves[0].id if moves else None,
    )


def _decision(connection: Connection, own: AnyRow, moves: Sequence[AnyRow], compared: Sequence[Comparison]) -> str:
    """What placed it, for as long as that still accounts for where it is."""
    if own.duplicate_of is not None:
        return "repost"
    if any(move.kind != "merge" and (move.level == "event" or own.decision != "joined_event") for move in moves):
        return "corrected"
    if own.decision == "new_story":
        return "new_story"
    level: Level = "story" if own.decision == "joined_story" else "event"
    others = select(func.count()).where(articles.c.key != own.key, articles.c.duplicate_of.is_(None))
    if not connection.scalar(others.where(articles.c.story_id == own.story_id)):
        return "own_story"
    if level == "event" and not connection.scalar(others.where(articles.c.event_id == own.event_id)):
        return "own_event"
    if own.decision not in _ON_ARRIVAL:
        return "reclustered" if own.decision == "reclustered" else "regrouped"
    joined = getattr(own, f"{level}_id")
    if compared:
        stays = any(getattr(each, f"{level}_id") == joined for each in compared)
    else:
        stays = bool(connection.scalar(others.where(MEMBERSHIP[level] == joined, articles.c.key < own.key)))
    return str(own.decision) if stays else "regrouped"


def _started_a_cluster(connection: Connection, key: int) -> bool:
    """An update that is placed anew starts one under another number."""
    return connection.scalar(select(events.c.id).where(events.c.id == key)) is not None


def _shared_names(connection: Connection, key: int, other: ArticleSummary) -> list[str]:
    return entities.shared_names(connection, key, key_of(connection, other.id, other.namespace))[:_NAMES_SHOWN]


def _runner_up(connection: Connection, own: AnyRow, decision: str, compared: Sequence[Comparison]) -> RunnerUp | None:
    """Where the classifier's own was not kept, the cluster of the closest article that is elsewhere."""
    if decision in ("repost", "corrected"):
        return None
    level: Level = "event" if decision in ("joined_event", "own_event") else "story"
    joined, chance = getattr(own, f"{level}_id"), None
    rivals = [getattr(each, f"{level}_id") for each in compared]
    if own.runner_up and decision in _ON_ARRIVAL:
        rivals = list(connection.scalars(select(MEMBERSHIP[level]).where(articles.c.key == own.runner_up)))
        chance = own.runner_up_probability
    rival = next((each for each in rivals if each != joined), None)
    return rival and RunnerUp(level, rival, cluster_titles(connection, level, [rival])[rival], chance)


def stories_compared_with(connection: Connection, story_id: int) -> set[int]:
    members = select(articles.c.key).where(articles.c.story_id == story_id).order_by(articles.c.published_at)
    packed = select(pair_scores.c.edges).where(pair_scores.c.key.in_(members.limit(_ARTICLES_FOLLOWED)))
    keys = {edge.other for edges in connection.scalars(packed) for edge in unpack_edges(edges)}
    return set(connection.scalars(select(articles.c.story_id).where(among(connection, articles.c.key, keys))))

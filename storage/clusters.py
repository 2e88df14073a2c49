"""Stores what the matcher decided, and moves articles and events between clusters."""

import struct
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import BigInteger, Connection, bindparam, case, distinct, func, insert, or_, select, update

from matcher.archive import KeyedProfile
from matcher.article import LEVELS, Level
from matcher.clustering.cluster import Cluster, Edge, Merge, Outcome, Placement
from matcher.errors import refuse_newer
from matcher.profiled import ProfiledArticle
from storage.articles import save
from storage.backends.sql import AnyRow, among, upsert
from storage.changes import LogEntry
from storage.corrections import Place
from storage.locks import LanguageLock
from storage.schema import CLUSTERS, MEMBERSHIP, UNDATED, articles, changes, events, pair_scores
from storage.sections import take_majorities

EDGE_FORMAT = 1
_EDGE = struct.Struct("<qfffff")


def pack_edges(edges: Iterable[Edge]) -> bytes:
    return bytes([EDGE_FORMAT]) + b"".join(_EDGE.pack(*edge) for edge in edges)


def unpack_edges(data: bytes) -> list[Edge]:
    refuse_newer("a row of pair scores", data[0], EDGE_FORMAT)
    return [Edge(*values) for values in _EDGE.iter_unpack(data[1:])]


def save_outcome(
    connection: Connection,
    lock: LanguageLock,
    placed: Sequence[tuple[ProfiledArticle, KeyedProfile]],
    outcome: Outcome,
    model: str,
) -> list[LogEntry]:
    placements = [
        {
            "event_id": step.event,
            "story_id": step.story,
            "duplicate_of": step.original,
            "decision": step.decision,
            "event_probability": step.event_probability,
            "story_probability": step.story_probability,
            "runner_up": step.runner_up,
            "runner_up_probability": step.runner_up_probability,
            "model": model,
            "snapshot": lock.snapshot,
        }
        for step in outcome.steps
        if isinstance(step, Placement)
    ]
    save(connection, placed, placements)
    scores = [
        {
            "key": entry.key,
            "model": model,
            "arrival": entry.arrival,
            "edges": pack_edges(outcome.edges.get(entry.key, ())),
        }
        for _, entry in placed
    ]
    upsert(connection, pair_scores, scores)
    for level in LEVELS:
        save_clusters(connection, lock.language, level, outcome.changed[level].values())
        redirect(connection, level, {absorbed: outcome.resolve(level, absorbed) for absorbed in outcome.heirs[level]})
    take_majorities(connection, outcome.changed["story"])
    return [_log_entry(lock.language, step) for step in outcome.steps]


def _log_entry(language: str, step: Placement | Merge) -> LogEntry:
    if isinstance(step, Placement):
        return LogEntry("article.placed", language, step.key, step.original, step.event, step.story, arrived=True)
    return LogEntry.about(step.level, "merged", language, step.absorbed, step.heir)


def save_clusters(connection: Connection, language: str, level: Level, clusters: Iterable[Cluster]) -> None:
    rows: list[dict[str, Any]] = [
        {
            "id": cluster.id,
            "language": language,
            "central": cluster.central,
            "latest": cluster.latest,
            "last_arrival": cluster.last_arrival,
            "first_at": cluster.first_at,
            "last_at": cluster.last_at,
            "originals": cluster.originals,
            "articles": cluster.articles,
            "centroid": cluster.centroid.to_bytes() if cluster.centroid and cluster.originals > 1 else None,
            **(
                {"story_id": cluster.story}
                if level == "event"
                else {"events": cluster.events, "recency": _recency(cluster)}
            ),
        }
        for cluster in clusters
    ]
    upsert(connection, CLUSTERS[level], rows)


def _recency(story: Cluster) -> int:
    return UNDATED if story.last_at is None else story.last_at


def redirect(connection: Connection, level: Level, heirs: dict[int, int]) -> None:
    """Hand all that each absorbed cluster holds to its heir, earlier redirects included."""
    if not heirs:
        return
    table = CLUSTERS[level]
    absorbed, heir = (bindparam(name, type_=BigInteger()) for name in ("absorbed", "heir"))
    pointers = [MEMBERSHIP[level], table.c.merged_into, *([events.c.story_id] if level == "story" else [])]
    statements = [update(column.table).where(column == absorbed).values({column: heir}) for column in pointers]
    emptied = {"originals": 0, "articles": 0, "centroid": None} | ({"events": 0} if level == "story" else {})
    statements.append(update(table).where(table.c.id == absorbed).values(merged_into=heir, **emptied))
    for statement in statements:
        connection.execute(statement, [{"absorbed": old, "heir": new} for old, new in heirs.items()])


def inhabited(connection: Connection, level: Level, ids: Collection[int]) -> set[int]:
    return set(
        connection.scalars(select(MEMBERSHIP[level]).where(among(connection, MEMBERSHIP[level], ids)).distinct())
    )


def recount(connection: Connection, level: Level, ids: Collection[int], sample: int) -> list[tuple[Cluster, list[int]]]:
    """Each cluster with the counts and times of its articles, and its latest originals in order of arrival."""
    table, member, original = CLUSTERS[level], MEMBERSHIP[level], articles.c.duplicate_of.is_(None)
    live = select(table.c.id, events.c.story_id if level == "event" else table.c.merged_into)
    rows = connection.execute(
        live.where(among(connection, table.c.id, ids), table.c.merged_into.is_(None)).order_by(table.c.id)
    )
    found: dict[int, tuple[Cluster, list[int]]] = {
        each: (Cluster(each, 0, 0, 0, None, None, 0, 0, 0, story), []) for each, story in rows
    }
    inside = among(connection, member, found)
    counts = func.count(), func.count(case((original, 1))), func.count(distinct(articles.c.event_id))
    times = func.min(articles.c.published_at), func.max(articles.c.published_at)
    for each, *totals in connection.execute(select(member, *counts, *times).where(inside).group_by(member)):
        cluster = found[each][0]
        cluster.articles, cluster.originals, cluster.events, cluster.first_at, cluster.last_at = totals
    rank = func.row_number().over(partition_by=member, order_by=articles.c.arrival.desc()).label("rank")
    ranked = select(member, articles.c.key, articles.c.arrival, rank).where(inside, original).subquery()
    for each, key, arrival, _ in connection.execute(
        select(ranked).where(ranked.c.rank <= sample).order_by(ranked.c.arrival)
    ):
        cluster, members = found[each]
        cluster.latest, cluster.last_arrival = key, arrival
        members.append(key)
    return list(found.values())


_PLACES = select(articles.c.key, articles.c.event_id, articles.c.story_id, articles.c.duplicate_of)


def members(connection: Connection, level: Level, ids: Collection[int]) -> dict[int, Place]:
    query = _PLACES.where(among(connection, MEMBERSHIP[level], ids)).order_by(articles.c.key)
    return {key: Place(*place) for key, *place in connection.execute(query)}


def with_reposts(connection: Connection, keys: Collection[int]) -> dict[int, Place]:
    own = articles.alias()
    inside = articles.c.event_id.in_(select(own.c.event_id).where(among(connection, own.c.key, keys)))
    either = or_(among(connection, articles.c.key, keys), among(connection, articles.c.duplicate_of, keys))
    query = _PLACES.where(inside, either).order_by(articles.c.key)
    return {key: Place(*place) for key, *place in connection.execute(query)}


def cluster_row(connection: Connection, level: Level, cluster_id: int) -> AnyRow | None:
    table = CLUSTERS[level]
    parent = events.c.story_id if level == "event" else table.c.id
    query = select(table.c.language, table.c.merged_into, table.c.articles, parent.label("story_id"))
    return connection.execute(query.where(table.c.id == cluster_id)).first()


def create(connection: Connection, language: str, level: Level, cluster_id: int, story_id: int) -> None:
    """An empty cluster, to be summarised once it has its articles."""
    zeros = dict.fromkeys(("central", "latest", "last_arrival", "originals", "articles"), 0)
    own = {"story_id": story_id} if level == "event" else {"events": 0, "recency": UNDATED}
    connection.execute(insert(CLUSTERS[level]).values(id=cluster_id, language=language, **zeros, **own))


def redirected_to(connection: Connection, level: Level, cluster_id: int) -> list[int]:
    table = CLUSTERS[level]
    return list(connection.scalars(select(table.c.id).where(table.c.merged_into == cluster_id).order_by(table.c.id)))


def centrals(connection: Connection, level: Level, ids: Collection[int]) -> dict[int, int]:
    table = CLUSTERS[level]
    query = select(table.c.id, table.c.central).where(among(connection, table.c.id, ids), table.c.central != 0)
    return {row.id: row.central for row in connection.execute(query)}


def still_held(connection: Connection, level: Level, keys: Mapping[int, int]) -> dict[int, int]:
    """Of an article for each cluster, those that are originals in it."""
    query = select(MEMBERSHIP[level], articles.c.key).where(articles.c.duplicate_of.is_(None))
    found = connection.execute(query.where(among(connection, articles.c.key, set(keys.values()))))
    return {cluster: key for cluster, key in found if keys.get(cluster) == key}


def merged_since(connection: Connection, level: Level, seq: int, heirs: Collection[int]) -> list[int]:
    """The ids that were merged away after that entry of the change log and now redirect to these, the latest first."""
    table = CLUSTERS[level]
    query = select(table.c.id).join_from(changes, table, table.c.id == changes.c[f"{level}_id"])
    later = changes.c.seq > seq, changes.c.kind == f"{level}.merged", among(connection, table.c.merged_into, heirs)
    return list(connection.scalars(query.where(*later).group_by(table.c.id).order_by(func.max(changes.c.seq).desc())))


def successor(connection: Connection, level: Level, cluster_id: int) -> tuple[int | None, set[int]]:
    """Where most of a merged-away cluster's articles are now, by the change log; and the ids that it stood for."""
    table, logged = CLUSTERS[level], changes.c[f"{level}_id"]
    heir = select(table.c.merged_into).where(table.c.id == cluster_id).scalar_subquery()
    merges = select(logged).join_from(changes, table, table.c.id == logged)
    merges = merges.where(changes.c.kind == f"{level}.merged", table.c.merged_into == heir)
    ids, found = set[int](), {cluster_id}
    while found:
        ids |= found
        found = set(connection.scalars(merges.where(among(connection, changes.c.heir_id, found)))) - ids
    inside = among(connection, logged, ids)
    moved_in = connection.scalars(select(changes.c.event_id).where(changes.c.kind == "event.moved", inside)).all()
    placed = changes.c.kind == "article.placed", inside | among(connection, changes.c.event_id, moved_in)
    query = select(MEMBERSHIP[level]).where(articles.c.key.in_(select(changes.c.article).where(*placed)))
    return connection.scalar(
        query.group_by(MEMBERSHIP[level]).order_by(func.count().desc(), MEMBERSHIP[level]).limit(1)
    ), ids


def point(connection: Connection, level: Level, cluster_id: int, heir: int | None) -> None:
    connection.execute(update(CLUSTERS[level]).where(CLUSTERS[level].c.id == cluster_id).values(merged_into=heir))


def put_articles(connection: Connection, keys: Collection[int], event_id: int, story_id: int) -> None:
    chosen = update(articles).where(among(connection, articles.c.key, keys))
    connection.execute(chosen.values(event_id=event_id, story_id=story_id))


def put_event(connection: Connection, event_id: int, story_id: int) -> int | None:
    """Returns one of its articles."""
    connection.execute(update(events).where(events.c.id == event_id).values(story_id=story_id))
    connection.execute(update(articles).where(articles.c.event_id == event_id).values(story_id=story_id))
    return connection.scalar(select(func.min(articles.c.key)).where(articles.c.event_id == event_id))


def set_originals(connection: Connection, originals: Mapping[int, int | None]) -> None:
    for key, original in originals.items():
        connection.execute(update(articles).where(articles.c.key == key).values(duplicate_of=original))


def set_decision(connection: Connection, keys: Collection[int], decision: str) -> None:
    chosen = among(connection, articles.c.key, keys), articles.c.duplicate_of.is_(None)
    connection.execute(update(articles).where(*chosen).values(decision=decision))

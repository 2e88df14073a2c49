"""How sure the matcher is of every placement. It reads the whole database, which must fit in memory."""

from collections import Counter, defaultdict

from sqlalchemy import Connection, select

from matcher.clustering.cluster import probability
from storage.clusters import unpack_edges
from storage.schema import articles, pair_scores


def confidences(connection: Connection) -> dict[str, float]:
    """By article id: the mean of how surely it belongs with its story, and how surely with no other.

    Each half is from its likeliest scored pair on that side. An article that is alone in its story has only the
    second half, and a repost has its original's confidence.
    """
    rows = connection.execute(select(*articles.c["key", "id", "story_id", "duplicate_of"])).all()
    story = {row.key: row.story_id for row in rows}
    best: dict[tuple[int, bool], float] = defaultdict(float)
    for key, packed in connection.execute(select(*pair_scores.c["key", "edges"])):
        for edge in unpack_edges(packed):
            inside = story[key] == story[edge.other]
            for end in (key, edge.other):
                best[end, inside] = max(best[end, inside], probability(edge.story))
    originals = Counter(row.story_id for row in rows if row.duplicate_of is None)

    def confidence(key: int) -> float:
        apart = 1 - best[key, False]
        return round((best[key, True] + apart) / 2 if originals[story[key]] > 1 else apart, 3)

    return {row.id: confidence(row.duplicate_of or row.key) for row in rows}

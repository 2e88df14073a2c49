"""The review queue: the stories most likely to be two, and the pairs most likely to be one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from matcher.article import DAY
from matcher.clustering.weak_cuts import weakest_cut
from storage import corrections, events, review, stories, window
from storage.backends.sql import AnyRow
from storage.database import Connection
from storage.review import Doubt
from storage.views import Development, Results, moment

_ACTIVE_DAYS = 7
_STORIES, _ARTICLES = 1000, 30_000  # the most that are read
_MOST_EVENTS = 1000
# Chosen on the dense feeds' train splits.
_MAX_CONDUCTANCE, _MAX_WITH_ONE_BRIDGE = 0.15, 0.25
_LEAST_EDGES_AN_ARTICLE = 3  # of the smaller story

Pair = tuple[int, int]


class _Found(NamedTuple):
    story_ids: tuple[int, ...]
    edges: int
    leaving: frozenset[int] = frozenset()


def doubts(connection: Connection, limit: int) -> Results[Doubt]:
    """Among the last week's largest stories, the largest first. What an editor has settled is left out."""
    sizes = review.largest_stories(connection, (window.newest_time(connection) or 0) - _ACTIVE_DAYS * DAY, _STORIES)
    placed = review.latest_originals(connection, sizes, _ARTICLES)
    scores = window.stored_scores(connection, sorted(placed))
    close_pairs = {
        (min(key, edge.other), max(key, edge.other))
        for key, own in scores
        for edge in own.edges
        if edge.story > 0 and edge.other in placed
    }
    found = [*_splits(connection, placed, close_pairs), *_merges(connection, placed, close_pairs, sizes)]
    known = stories.stories_by_id(connection, {each for own in found for each in own.story_ids})

    def counts(own: _Found) -> list[int]:
        return [known[each].article_count for each in own.story_ids]

    shown = []
    # A pair is as large as its smaller story, or every scrap near the largest story would come first.
    for own in sorted(found, key=lambda own: (-min(counts(own)), own.story_ids))[:limit]:
        sides = _sides(connection, own.story_ids[0], own.leaving) if own.leaving else ([], [])
        kind = "split" if own.leaving else "merge"
        shown.append(Doubt(kind, [known[each] for each in own.story_ids], sum(counts(own)), own.edges, *sides))
    return Results(shown, None, len(found))


def _splits(connection: Connection, placed: Mapping[int, AnyRow], close_pairs: set[Pair]) -> Iterator[_Found]:
    parts: dict[int, Counter[int]] = defaultdict(Counter)
    for row in placed.values():
        parts[row.story_id][row.event_id] += 1
    inside = defaultdict(list)
    for a, b in ((placed[a], placed[b]) for a, b in close_pairs):
        if a.story_id == b.story_id:
            inside[a.story_id].append((a.event_id, b.event_id))
    constraints, places = corrections.constraints(connection, parts)
    joined = [
        {places[key].event for key in (*each.named, *each.beside)}
        for each in constraints
        if each.level == "story" and (each.beside or not each.left)
    ]
    for story_id, own in parts.items():
        ids = [each for each, _ in own.most_common(_MOST_EVENTS)]
        position, edges = {each: at for at, each in enumerate(ids)}, np.zeros((len(ids), len(ids)))
        for first, second in inside[story_id]:
            if first in position and second in position:
                edges[position[first], position[second]] += 1
        cut = weakest_cut(edges + edges.T, np.array([own[each] for each in ids]))
        if cut and cut.conductance <= (_MAX_CONDUCTANCE if cut.edges > 1 else _MAX_WITH_ONE_BRIDGE):
            leaving = frozenset(ids[at] for at in cut.smaller)
            if not any(together & leaving and together - leaving for together in joined):
                yield _Found((story_id,), cut.edges, leaving)


def _merges(
    connection: Connection, placed: Mapping[int, AnyRow], close_pairs: set[Pair], sizes: Mapping[int, int]
) -> Iterator[_Found]:
    across = Counter(tuple(sorted(placed[key].story_id for key in pair)) for pair in close_pairs)
    parted = corrections.cannot_links(connection, sizes)["story"].pairs
    for (a, b), edges in across.items():
        enough = edges >= _LEAST_EDGES_AN_ARTICLE * min(sizes[a], sizes[b])
        if a != b and enough and parted.isdisjoint([(a, b), (b, a)]):
            yield _Found((a, b) if sizes[a] >= sizes[b] else (b, a), edges)


def _sides(
    connection: Connection, story_id: int, leaving: frozenset[int]
) -> tuple[list[Development], list[Development]]:
    rows = sorted(events.events_of(connection, story_id), key=lambda row: -row.articles)
    titles = stories.cluster_titles(connection, "event", [row.id for row in rows])
    sides: tuple[list[Development], list[Development]] = [], []
    for row in rows:
        sides[row.id in leaving].append(Development(row.id, titles[row.id], moment(row.first_at)))
    return sides

"""The geometry of the pages' drawings. The templates turn it into SVG."""

from collections.abc import Sequence
from datetime import timedelta
from math import cos, pi, sin
from typing import NamedTuple

from storage.views import Event, Headline, OutletCoverage, Story
from streams.reports import Concept

_HOUR, _DAY = 3600, 86_400
_TREE_WIDTH, _LANE_HEIGHT, _MOST_LANES = 720, 22, 7
_EDGES_PER_CONCEPT = 2


class Node(NamedTuple):
    event: Event
    x: float
    y: float
    radius: float
    parent: "Node | None"


class Vertex(NamedTuple):
    number: int
    concept: Concept
    x: float
    y: float
    radius: float


def bar_count(story: Story, most: int) -> int:
    """A bar an hour for a short story, and a bar a day for a longer one, for as long as they fit."""
    span = (story.last_at - story.first_at).total_seconds() if story.first_at and story.last_at else 0
    return min(most, 1 + int(span // (_HOUR if span < 2 * _DAY and span % _DAY else _DAY)))


def dots(outlet: OutletCoverage, story: Story) -> list[tuple[float, Headline]]:
    """Each dated article at its percentage of the story's time. Of those on one spot, the first original."""
    spots: dict[float, Headline] = {}
    for each in sorted(outlet.headlines, key=lambda each: each.repost):
        if each.published_at and story.first_at and story.last_at and each.published_at >= story.first_at:
            span = max(story.last_at - story.first_at, timedelta(seconds=1))
            spots.setdefault(round((each.published_at - story.first_at) / span * 200) / 2, each)
    return list(spots.items())


def tree(events: Sequence[Event]) -> list[Node]:
    """Left to right in order; a branch takes the first lane that is free from its parent to its last event."""
    position = {event.id: at for at, event in enumerate(events)}
    last = {event.branch: at for at, event in enumerate(events)}
    lane_of: dict[int, int] = {}
    free_from = [0] * _MOST_LANES
    nodes: list[Node] = []
    for at, event in enumerate(events):
        parent = None if event.parent_id is None else position[event.parent_id]
        if event.branch not in lane_of:
            start = at if parent is None else parent
            lane = min(range(_MOST_LANES), key=lambda lane: max(free_from[lane], start))
            lane_of[event.branch], free_from[lane] = lane, max(free_from[lane], last[event.branch] + 1)
        x = 12 + (_TREE_WIDTH - 24) * at / max(len(events) - 1, 1)
        radius = min(3 + event.article_count**0.5, 9)
        nodes.append(
            Node(event, x, 12 + _LANE_HEIGHT * lane_of[event.branch], radius, None if parent is None else nodes[parent])
        )
    return nodes


def concept_graph(concepts: Sequence[Concept]) -> tuple[list[Vertex], list[tuple[Vertex, Vertex, float]]]:
    """On a ring: the first article's own concepts to the left, and the second's to the right.

    The graph is nearly complete, so only each concept's heaviest edges are drawn.
    """
    shared = [at for at, each in enumerate(concepts) if each.sentences_a and each.sentences_b]
    only_a = [at for at, each in enumerate(concepts) if not each.sentences_b]
    only_b = [at for at, each in enumerate(concepts) if not each.sentences_a]
    top, bottom = shared[: (len(shared) + 1) // 2], shared[(len(shared) + 1) // 2 :]
    vertices = {}
    for step, at in enumerate([*top, *only_b, *bottom, *only_a]):
        angle = 2 * pi * (step - (len(top) - 1) / 2) / len(concepts)
        vertices[at] = Vertex(
            at, concepts[at], 320 + 205 * sin(angle), 235 - 190 * cos(angle), 5 + 11 * concepts[at].similarity
        )
    edges = {
        (min(at, other), max(at, other)): weight
        for at, concept in enumerate(concepts)
        for weight, other in sorted(zip(concept.edges, range(len(concepts)), strict=True))[-_EDGES_PER_CONCEPT:]
        if weight
    }
    return list(vertices.values()), [(vertices[a], vertices[b], weight) for (a, b), weight in edges.items()]

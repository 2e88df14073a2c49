"""How much each event is about a query's words, where a search only says that one of its articles has them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from matcher.search.matching import spans
from matcher.search.query import Field, Node, Or, Text, all_words, leaves
from storage import deadlines
from storage.backends.sql import AnyRow
from storage.database import Connection
from storage.search import Search
from storage.summaries import openings

_ABOUT = 0.25  # the least share of an event's articles whose headlines have the words
_IN_OPENING = 0.3  # what an article counts for if only the start of its text has them
_OPENING_BYTES = 400


class Focus(NamedTuple):
    """The lists hold articles' keys, by the event's id."""

    query: Node
    in_headline: defaultdict[int, list[int]]
    in_opening: defaultdict[int, list[int]]
    in_passing: defaultdict[int, list[int]]

    def most_about(self, events: Sequence[AnyRow], count: int, pinned: Collection[int]) -> list[AnyRow]:
        """Those that are pinned or about the query; if they are fewer than `count`, the nearest others too.

        An event that has the words only in passing is taken only if no event does better.
        """

        def is_about(event: AnyRow) -> bool:
            return event.id in pinned or len(self.in_headline[event.id]) >= _ABOUT * event.articles

        def weight(event: AnyRow) -> float:
            mentions = len(self.in_headline[event.id]) + _IN_OPENING * len(self.in_opening[event.id])
            return float(mentions * mentions / event.articles)

        if not any(map(weight, events)):
            return list(events)
        near = (event for event in events if is_about(event) or weight(event))
        ranked = sorted(near, key=lambda event: (not is_about(event), -weight(event), event.id))
        return ranked[: max(count, sum(map(is_about, events)))]

    def best_articles(self, event: AnyRow) -> list[int]:
        """By how early they have the words, and within each kind the central one first."""
        kinds = self.in_headline[event.id], self.in_opening[event.id], self.in_passing[event.id]
        return [key for own in kinds for key in sorted(own, key=lambda key: key != event.central)]


def focus_of(connection: Connection, query: Node, search: Search) -> Focus | None:
    """None if the query asks for no words or names, as `language:en` does."""
    wanted = [leaf for leaf, is_wanted in leaves(query) if is_wanted]
    names = [all_words(str(leaf.value)) for leaf in wanted if isinstance(leaf, Field) and leaf.name == "entity"]
    if not (words := (*(leaf for leaf in wanted if isinstance(leaf, Text)), *names)):
        return None
    focus = Focus(Or(words), defaultdict(list), defaultdict(list), defaultdict(list))
    for row in openings(connection, search.found, _OPENING_BYTES):
        deadlines.check()
        if spans(focus.query, row.headline):
            focus.in_headline[row.event_id].append(row.key)
        elif spans(focus.query, row.opening.encode()[:_OPENING_BYTES].decode(errors="ignore")):
            focus.in_opening[row.event_id].append(row.key)
        else:
            focus.in_passing[row.event_id].append(row.key)
    return focus

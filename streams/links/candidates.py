"""From changed stories to the pairs that may be links, with their features."""

from collections import Counter, OrderedDict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from matcher.article import DAY
from matcher.entities.resolution import Resolver, Spelling
from matcher.links import glosses
from matcher.links.candidates import REACH_DAYS, Candidate, Member, find_candidates
from matcher.links.linker import Features, Linker, features_of
from matcher.links.names import Name, shared_names
from matcher.links.vectors import Sketch
from storage import links
from storage.articles import MakeProfile, current_profiles
from storage.database import Connection
from storage.links import Pair, StoryRow, pair_of
from storage.mentions import names_in

POOL = 3000  # the largest stories of each language around a changed one; a smaller one is not linked
_SAMPLE = 16
_GROUP_DAYS = 21  # changed stories that end this close share a pool, and a long one is compared over this much
_NAMES = 12
_SKETCHED_AT_ONCE = 500
_REMEMBERED = 6 * POOL


class Compared(NamedTuple):
    pair: Candidate
    names: tuple[list[Name], list[Name]]
    shared: list[tuple[Name, Name]]
    features: Features

    @property
    def ids(self) -> Pair:
        return pair_of(self.pair.glossed.id, self.pair.target.id)


def _groups(changed: Sequence[StoryRow]) -> Iterator[tuple[list[StoryRow], tuple[int, int] | None]]:
    """Each with the span in which to look for their partners."""
    if undated := [row for row in changed if row.last_at is None]:
        yield undated, None
    dated = sorted((row.last_at, row.first_at or row.last_at, row) for row in changed if row.last_at is not None)
    while dated:
        earliest = dated[0][0]
        group = [each for each in dated if each[0] <= earliest + _GROUP_DAYS * DAY]
        start = max(min(first for _, first, _ in group), earliest - _GROUP_DAYS * DAY)
        yield [row for *_, row in group], (start - REACH_DAYS * DAY, group[-1][0] + REACH_DAYS * DAY)
        dated = dated[len(group) :]


class PairFinder:
    """Keeps the latest stories' sketches between calls."""

    def __init__(self, linker: Linker, resolver: Resolver, profiler: MakeProfile) -> None:
        self.linker, self._resolver, self._profiler = linker, resolver, profiler
        self._languages = glosses().LANGUAGES
        self._sketches: OrderedDict[StoryRow, tuple[Sketch, list[int]]] = OrderedDict()

    def __call__(
        self, connection: Connection, changed: Collection[int], linked: Collection[Pair]
    ) -> Iterator[Compared]:
        """A pair may come twice."""
        for row in [row for row in self._sketches if row.id in changed]:
            del self._sketches[row]
        for group, span in _groups(self._live(connection, changed)):
            ids = {row.id for row in group}
            again = [pair for pair in linked if not ids.isdisjoint(pair)]
            pool = {row for each in self._languages for row in links.largest_stories(connection, each, span, POOL)}
            pool.update(self._live(connection, {each for pair in again for each in pair}))
            if len({row.language for row in pool}) > 1:
                yield from self._compare(connection, sorted(pool), ids, again)
            while len(self._sketches) > _REMEMBERED:
                self._sketches.popitem(last=False)

    def _live(self, connection: Connection, ids: Collection[int]) -> list[StoryRow]:
        """Leaves out stories in the languages that the linker cannot compare."""
        return [row for row in links.live_stories(connection, ids) if row.language in self._languages]

    def _compare(
        self, connection: Connection, pool: list[StoryRow], changed: set[int], linked: list[Pair]
    ) -> Iterator[Compared]:
        sides = [self._members(connection, [row for row in pool if row.language == each]) for each in self._languages]
        candidates = find_candidates(sides[0], sides[1], changed, linked, len(self.linker.table.terms))
        wanted = {each.id for pair in candidates for each in (pair.glossed, pair.target)}
        names = _names(connection, {row.id: self._sketches[row][1] for row in pool if row.id in wanted})
        for pair in candidates:
            both = names[pair.glossed.id], names[pair.target.id]
            shared = shared_names(self._resolver, *both)
            yield Compared(pair, both, shared, features_of(pair, shared))

    def _members(self, connection: Connection, rows: list[StoryRow]) -> list[Member]:
        missing = [row for row in rows if row not in self._sketches]
        for start in range(0, len(missing), _SKETCHED_AT_ONCE):
            some = missing[start : start + _SKETCHED_AT_ONCE]
            keys = links.samples(connection, some, _SAMPLE)
            packed = links.stored_profiles(connection, [key for own in keys.values() for key in own])
            profiles = current_profiles(connection, packed, self._profiler)
            sketches = self.linker.sketch(some[0].language, [[profiles[key] for key in keys[row.id]] for row in some])
            self._sketches.update((row, (each, keys[row.id])) for row, each in zip(some, sketches, strict=True))
        for row in rows:
            self._sketches.move_to_end(row)
        return [Member(row.id, row.originals, row.first_at, row.last_at, self._sketches[row][0]) for row in rows]


def _names(connection: Connection, samples: dict[int, list[int]]) -> dict[int, list[Name]]:
    """Each story's weightiest entities."""
    in_article = names_in(connection, [key for keys in samples.values() for key in keys])
    found = {}
    for story, keys in samples.items():
        weights: dict[int, float] = {}
        articles: Counter[int] = Counter()
        usual: dict[int, Spelling] = {}
        for spelling, weight in (each for key in keys for each in in_article[key]):
            entity = spelling.entity
            weights[entity] = weights.get(entity, 0) + weight**0.5
            articles[entity] += 1
            if entity not in usual or spelling.articles > usual[entity].articles:
                usual[entity] = spelling
        top = sorted(weights, key=weights.__getitem__, reverse=True)[:_NAMES]
        length = sum(weights[each] ** 2 for each in top) ** 0.5
        found[story] = [Name(usual[each], weights[each] / length, articles[each] / len(keys)) for each in top]
    return found

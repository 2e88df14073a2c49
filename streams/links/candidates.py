"""From changed stories to the pairs that may be links, with their features."""

from collections import Counter, OrderedDict
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, combinations
from typing import NamedTuple

from matcher.article import DAY
from matcher.entities.resolution import Resolver, Spelling
from matcher.links import GLOSSED, TARGET
from matcher.links.candidates import REACH_DAYS, Candidate, Member, Side, find_candidates
from matcher.links.linker import Features, Linker, features_of
from matcher.links.names import Name, shared_names
from matcher.links.vectors import Sketch
from matcher.text.profile import is_digest
from storage import links
from storage.articles import MakeProfile, current_profiles
from storage.database import Connection
from storage.links import Pair, StoryRow, pair_of
from storage.mentions import names_in
from streams.vectors import Vectors

POOL = 3000  # the largest stories of each language around a changed one; a smaller one is not linked
_SAMPLE = 16
_GROUP_DAYS = 21  # changed stories that end this close share a pool, and a long one is compared over this much
_NAMES = 12
_SKETCHED_AT_ONCE = 500
_REMEMBERED = 3 * POOL  # for each language


class Compared(NamedTuple):
    pair: Candidate
    languages: tuple[str, str]  # the target language, if it is one of them, is the second
    names: tuple[list[Name], list[Name]]
    shared: list[tuple[Name, Name]]
    features: Features

    @property
    def ids(self) -> Pair:
        return pair_of(self.pair.own.id, self.pair.other.id)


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


class _Pool(NamedTuple):
    by_language: dict[str, list[StoryRow]]
    changed: set[int]
    linked: list[Pair]


class PairFinder:
    """Compares all languages if it has `vectors`, and else the glossed two. Keeps the latest sketches between calls."""

    def __init__(self, linker: Linker, resolver: Resolver, profiler: MakeProfile, vectors: Vectors | None) -> None:
        self.linker, self.vectors, self._resolver, self._profiler = linker, vectors, resolver, profiler
        self._sketches: OrderedDict[StoryRow, tuple[Sketch, list[int]] | None] = OrderedDict()

    def to_encode(self, connection: Connection, changed: Collection[int], linked: Collection[Pair]) -> set[int]:
        """The keys of the articles whose vectors a call with the same arguments will read."""
        if not self.vectors:
            return set()
        rows = {row for pool in self._pools(connection, changed, linked) for row in chain(*pool.by_language.values())}
        needed = [row for row in rows if row.id in changed or row not in self._sketches]
        return set(chain(*self.vectors.samples(connection, needed).values()))

    def __call__(
        self, connection: Connection, changed: Collection[int], linked: Collection[Pair]
    ) -> Iterator[Compared]:
        """A pair may come twice."""
        for row in [row for row in self._sketches if row.id in changed]:
            del self._sketches[row]
        for pool in self._pools(connection, changed, linked):
            yield from self._compare(connection, pool)
            while len(self._sketches) > _REMEMBERED * len(pool.by_language):
                self._sketches.popitem(last=False)

    def _pools(self, connection: Connection, changed: Collection[int], linked: Collection[Pair]) -> Iterator[_Pool]:
        """Only those with two languages or more."""
        in_use = links.languages_in_use(connection).keys() if self.vectors else (GLOSSED, TARGET)
        languages = sorted(in_use, key=lambda code: (code == TARGET, code != GLOSSED, code))

        def live(ids: Collection[int]) -> list[StoryRow]:
            return [row for row in links.live_stories(connection, ids) if row.language in languages]

        for group, span in _groups(live(changed)):
            ids = {row.id for row in group}
            again = [pair for pair in linked if not ids.isdisjoint(pair)]
            rows = {code: set(links.largest_stories(connection, code, span, POOL)) for code in languages}
            for row in live({each for pair in again for each in pair}):
                rows[row.language].add(row)
            if len(by_language := {code: sorted(own) for code, own in rows.items() if own}) > 1:
                yield _Pool(by_language, ids, again)

    def _compare(self, connection: Connection, pool: _Pool) -> Iterator[Compared]:
        sides, samples = dict[str, Side](), dict[int, list[int]]()
        for code, rows in pool.by_language.items():
            if sketched := self._sketched(connection, code, rows):
                members = [Member(row.id, row.originals, row.first_at, row.last_at, each) for row, each, _ in sketched]
                sides[code] = Side(members, self.linker.terms)
                samples |= {row.id: keys for row, _, keys in sketched}
        candidates = [
            (pair, (left, right))
            for left, right in combinations(sides, 2)
            for pair in find_candidates(sides[left], sides[right], pool.changed, pool.linked)
        ]
        names = _names(connection, {each.id: samples[each.id] for pair, _ in candidates for each in pair[:2]})
        for pair, languages in candidates:
            both = names[pair.own.id], names[pair.other.id]
            shared = shared_names(self._resolver, *both)
            yield Compared(pair, languages, both, shared, features_of(pair, shared))

    def _sketched(
        self, connection: Connection, code: str, rows: list[StoryRow]
    ) -> list[tuple[StoryRow, Sketch, list[int]]]:
        """Each story that can be compared, with its sketch and the keys of its sample."""
        missing = [row for row in rows if row not in self._sketches]
        for start in range(0, len(missing), _SKETCHED_AT_ONCE):
            self._sketch(connection, code, missing[start : start + _SKETCHED_AT_ONCE])
        for row in filter(self._sketches.__contains__, rows):
            self._sketches.move_to_end(row)
        return [(row, *known) for row in rows if (known := self._sketches.get(row))]

    def _sketch(self, connection: Connection, code: str, rows: list[StoryRow]) -> None:
        """A story that arrived since the vectors were filled in is left for the next call."""
        keys = links.samples(connection, rows, _SAMPLE)
        packed = links.stored_profiles(connection, list(chain(*keys.values())))
        profiles = current_profiles(connection, packed, self._profiler)
        own = {row: [profiles[key] for key in keys[row.id]] for row in rows}
        self._sketches.update((row, None) for row in rows if all(map(is_digest, own[row])))
        rows, centroids = [row for row in rows if row not in self._sketches], []
        if self.vectors:
            by_id = self.vectors.centroids(connection, self.vectors.samples(connection, rows))
            rows = [row for row in rows if row.id in by_id]
            centroids = [by_id[row.id] for row in rows]
        if rows:
            sketches = self.linker.sketch(code, [own[row] for row in rows], centroids)
            self._sketches.update((row, (each, keys[row.id])) for row, each in zip(rows, sketches, strict=True))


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

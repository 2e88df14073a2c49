"""Must-link and cannot-link constraints: what editors' corrections require of the clusters."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from matcher.article import LEVELS, Level


class CorrectionConstraint(NamedTuple):
    """The named articles stay in one cluster, with those beside them and away from those they left.

    No model may take a bystander from its side. A later correction may move any, but not reverse the whole.
    """

    correction: int
    level: Level
    named: list[int]
    beside: list[int]
    left: list[int]

    def holds(self, cluster_of: Mapping[int, int]) -> bool:
        if not self.named:
            return True
        together, apart = self.sides(cluster_of)
        joined = not self.beside or not together.isdisjoint(self.beside)
        return len({cluster_of[key] for key in self.named}) == 1 and joined and bool(apart or not self.left)

    def is_reversed(self, cluster_of: Mapping[int, int]) -> bool:
        """All that it parted is together again."""
        return bool(self.named and self.left) and len({cluster_of[key] for key in (*self.named, *self.left)}) == 1

    def sides(self, cluster_of: Mapping[int, int]) -> tuple[frozenset[int], frozenset[int]]:
        """Who must now stay together, and who away from them."""
        own = {cluster_of[key] for key in self.named}
        together = frozenset([*self.named, *(key for key in self.beside if cluster_of[key] in own)])
        return together, frozenset(key for key in self.left if own and cluster_of[key] not in own)


class CannotLinks(NamedTuple):
    """The clusters of one level that corrections keep from merging."""

    pairs: set[tuple[int, int]]
    titled: set[int]  # no two of these merge, since one would lose its title


Group = frozenset[int]


@dataclass(slots=True)
class Constraints:
    """Of one level."""

    must_link: set[Group] = field(default_factory=set)
    cannot_link: set[tuple[Group, Group]] = field(default_factory=set)
    titled: set[Group] = field(default_factory=set)  # together, and apart from each other: a merge would lose a title


class _Sets:
    """Disjoint sets that know which constraints they fall under."""

    def __init__(self, constraints: Constraints) -> None:
        self._parent: dict[int, int] = {}
        self._sides: dict[int, set[int]] = {}  # +n and -n are the two sides of one constraint
        self._titled = {min(group) for group in constraints.titled}
        self.settled = {min(group) for group in constraints.must_link | constraints.titled}
        for number, (first, second) in enumerate(constraints.cannot_link, 1):
            for side, group in ((number, first), (-number, second)):
                for member in group:
                    self._sides.setdefault(member, set()).add(side)

    def root(self, member: int) -> int:
        root = member
        while root in self._parent:
            root = self._parent[root]
        while member != root:
            self._parent[member], member = root, self._parent[member]
        return root

    def allows(self, a: int, b: int) -> bool:
        a, b = self.root(a), self.root(b)
        if a != b and a in self._titled and b in self._titled:
            return False
        return a == b or b not in self._sides or not any(-side in self._sides[b] for side in self._sides.get(a, ()))

    def unite(self, a: int, b: int) -> None:
        kept, gone = sorted((self.root(a), self.root(b)))
        if kept != gone:
            self._parent[gone] = kept
            if gone in self._sides:
                self._sides.setdefault(kept, set()).update(self._sides.pop(gone))
            for marked in (self._titled, self.settled):
                if gone in marked:
                    marked.add(kept)


class ConstraintChecker:
    """Follows the merges of both levels, and refuses those that would break a constraint."""

    def __init__(self, constraints: dict[Level, Constraints]) -> None:
        self._sets = {level: _Sets(constraints[level]) for level in LEVELS}
        for level in LEVELS:
            for first, *others in constraints[level].must_link | constraints[level].titled:
                for other in others:
                    self.unite(level, first, other)

    def roots(self, level: Level, members: Iterable[int]) -> list[int]:
        return list(map(self._sets[level].root, members))

    def allows(self, level: Level, a: int, b: int) -> bool:
        stories = self._sets["story"]
        if level == "story":
            return stories.allows(a, b)
        roots = set(self.roots("story", (a, b)))
        # One shared event must not chain two settled stories; they are compared as wholes.
        chains = len(roots) == 2 and roots <= stories.settled
        return not chains and stories.allows(a, b) and self._sets["event"].allows(a, b)

    def unite(self, level: Level, a: int, b: int) -> None:
        self._sets["story"].unite(a, b)
        if level == "event":
            self._sets["event"].unite(a, b)

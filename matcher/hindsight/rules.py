"""What is settled before clustering starts: who stays together, and who stays apart."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from matcher.article import LEVELS, Level

Group = frozenset[int]


@dataclass(slots=True)
class Rules:
    """Of one level."""

    together: set[Group] = field(default_factory=set)
    apart: set[tuple[Group, Group]] = field(default_factory=set)
    titled: set[Group] = field(default_factory=set)  # together, and apart from each other: a merge would lose a title


class _Sets:
    """Disjoint sets that know which rules they fall under."""

    def __init__(self, rules: Rules) -> None:
        self._parent: dict[int, int] = {}
        self._sides: dict[int, set[int]] = {}  # +n and -n are the two sides of one rule
        self._titled = {min(group) for group in rules.titled}
        self.settled = {min(group) for group in rules.together | rules.titled}
        for number, (first, second) in enumerate(rules.apart, 1):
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


class Referee:
    """Follows the merges of both levels, and refuses those that would break a rule."""

    def __init__(self, rules: dict[Level, Rules]) -> None:
        self._sets = {level: _Sets(rules[level]) for level in LEVELS}
        for level in LEVELS:
            for first, *others in rules[level].together | rules[level].titled:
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

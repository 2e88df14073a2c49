"""What an editor's correction requires of the clusters from then on."""

from collections.abc import Mapping
from typing import NamedTuple

from matcher.article import Level


class Bond(NamedTuple):
    """The named articles stay in one cluster, with those beside them and away from those they left.

    No model may take a bystander from its side. A later correction may, for as long as one is left there.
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

    def sides(self, cluster_of: Mapping[int, int]) -> tuple[frozenset[int], frozenset[int]]:
        """Who must now stay together, and who away from them."""
        own = {cluster_of[key] for key in self.named}
        together = frozenset([*self.named, *(key for key in self.beside if cluster_of[key] in own)])
        return together, frozenset(key for key in self.left if own and cluster_of[key] not in own)


class Barriers(NamedTuple):
    """The clusters of one level that corrections keep from merging."""

    pairs: set[tuple[int, int]]
    titled: set[int]  # no two of these merge, since one would lose its title

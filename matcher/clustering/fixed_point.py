"""Clusters a window under what is settled: corrections, titles, and whatever reaches outside it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.clustering.constraints import Constraints, CorrectionConstraint

Labels = Mapping[Level, Sequence[int]]


class Settled(NamedTuple):
    """Articles are known by their position."""

    constraints: list[CorrectionConstraint]
    reaching_out: dict[Level, set[int]]  # an article of each cluster that has some outside the window
    titled: dict[Level, set[int]]  # an article of each cluster that an editor named


def settle(
    current: Labels, settled: Settled, group: Callable[[dict[Level, Constraints]], dict[Level, Array]]
) -> Labels:
    """What a cluster that stays whole gains is settled in the next run, so go on until that would change nothing.

    Such clusters only grow, so this ends.
    """
    constraints = _constraints(current, settled)
    while True:
        current = {level: labels.tolist() for level, labels in group(constraints).items()}
        constraints, used = _constraints(current, settled), constraints
        if constraints == used:
            return current


def _constraints(labels: Labels, settled: Settled) -> dict[Level, Constraints]:
    constraints = {level: Constraints() for level in LEVELS}
    for level, own in constraints.items():
        members = defaultdict(list)
        for position, label in enumerate(labels[level]):
            members[label].append(position)
        for groups, chosen in ((own.must_link, settled.reaching_out), (own.titled, settled.titled)):
            groups.update(frozenset(members[label]) for label in {labels[level][each] for each in chosen[level]})
        cluster_of = dict(enumerate(labels[level]))
        for constraint in settled.constraints:
            if constraint.level == level and constraint.named:
                together, apart = constraint.sides(cluster_of)
                own.must_link.add(together)
                own.cannot_link.add((together, apart))
    return constraints

"""Clusters a window under what is settled: corrections, titles, and whatever reaches outside it."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from matcher.arrays import Array
from matcher.article import LEVELS, Level
from matcher.clustering.bonds import Bond
from matcher.hindsight.rules import Rules

Labels = Mapping[Level, Sequence[int]]


class Settled(NamedTuple):
    """Articles are known by their position."""

    bonds: list[Bond]
    reaching_out: dict[Level, set[int]]  # an article of each cluster that has some outside the window
    titled: dict[Level, set[int]]  # an article of each cluster that an editor named


def settle(current: Labels, settled: Settled, group: Callable[[dict[Level, Rules]], dict[Level, Array]]) -> Labels:
    """What a cluster that stays whole gains is settled in the next run, so go on until that would change nothing.

    Such clusters only grow, so this ends.
    """
    rules = _rules(current, settled)
    while True:
        current = {level: labels.tolist() for level, labels in group(rules).items()}
        rules, used = _rules(current, settled), rules
        if rules == used:
            return current


def _rules(labels: Labels, settled: Settled) -> dict[Level, Rules]:
    rules = {level: Rules() for level in LEVELS}
    for level, own in rules.items():
        members = defaultdict(list)
        for position, label in enumerate(labels[level]):
            members[label].append(position)
        for groups, chosen in ((own.together, settled.reaching_out), (own.titled, settled.titled)):
            groups.update(frozenset(members[label]) for label in {labels[level][each] for each in chosen[level]})
        cluster_of = dict(enumerate(labels[level]))
        for bond in settled.bonds:
            if bond.level == level and bond.named:
                together, apart = bond.sides(cluster_of)
                own.together.add(together)
                own.apart.add((together, apart))
    return rules

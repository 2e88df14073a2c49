"""Which new group carries on which old id."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple


class StableIds(NamedTuple):
    ids: list[int]  # for each article; a negative one stands for an id yet to be issued
    heirs: dict[int, int]  # for each old id, the new one of its largest part


def assign_ids(old: Sequence[int], groups: Sequence[int], weights: Sequence[int]) -> StableIds:
    """An old id goes to the group with its largest part. A group that gets several keeps the one it has most of."""
    overlaps: Counter[tuple[int, int]] = Counter()
    for cluster, group, weight in zip(old, groups, weights, strict=True):
        overlaps[cluster, group] += weight
    largest_part: dict[int, int] = {}
    kept: dict[int, int] = {}
    for cluster, group in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if cluster not in largest_part:
            largest_part[cluster] = group
            kept.setdefault(group, cluster)
    ids = [kept.get(group, -1 - group) for group in groups]
    return StableIds(ids, {cluster: kept[group] for cluster, group in largest_part.items()})

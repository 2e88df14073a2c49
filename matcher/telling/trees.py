"""Story trees, after Story Forest (Liu et al., 2017)."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from matcher.arrays import Array
from matcher.article import DAY

THRESHOLD = 0.008
_LEAST_DECAY_DAYS = 14


def cosines(vectors: Sequence[dict[int, float]]) -> Array:
    holders = defaultdict(list)
    for at, vector in enumerate(vectors):
        for term, weight in vector.items():
            holders[term].append((at, weight))
    products = np.zeros((len(vectors), len(vectors)), np.float32)
    for held in holders.values():
        if len(held) > 1:
            rows, weights = map(np.array, zip(*held, strict=True))
            products[rows[:, None], rows] += weights[:, None] * weights
    return products


def grow_tree(similarities: Array, times: Sequence[int | None]) -> list[tuple[int | None, int]]:
    """For events in order, each one's parent and branch. A parent's first child carries on its branch.

    The parent has the best product of similarity, coherence (the mean similarity along the path from its root,
    this step included) and a decay in time. The decay is slower for stories whose events lie far apart.
    """
    days = np.array([np.nan if time is None else time / DAY for time in times])
    gaps = np.diff(days[~np.isnan(days)])
    decay_days = max(_LEAST_DECAY_DAYS, 5 * float(gaps.mean()) if len(gaps) else 0)
    path_sums, depths = np.zeros(len(times)), np.zeros(len(times))
    tree: list[tuple[int | None, int]] = []
    continued: set[int] = set()
    branches = 0
    for at in range(len(times)):
        similarity = similarities[at, :at]
        coherence = (path_sums[:at] + similarity) / (depths[:at] + 1)
        merit = similarity * coherence * np.exp(-np.nan_to_num(abs(days[at] - days[:at])) / decay_days)
        parent = int(merit.argmax()) if at and merit.max() >= THRESHOLD else None
        if parent is None or parent in continued:
            tree.append((parent, branches))
            branches += 1
        else:
            tree.append((parent, tree[parent][1]))
        if parent is not None:
            continued.add(parent)
            path_sums[at], depths[at] = path_sums[parent] + similarity[parent], depths[parent] + 1
    return tree

"""Story trees, after Story Forest (Liu et al., 2017)."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from matcher.arrays import Array
from matcher.article import DAY

THRESHOLD = 0.008
_LEAST_DECAY_DAYS = 14


def cosines(vectors: Sequence[dict[int, float]]) -> Array:
    terms = np.array([term for vector in vectors for term in vector], np.int64)
    weights = np.array([weight for vector in vectors for weight in vector.values()], np.float32)
    rows = np.repeat(np.arange(len(vectors)), [len(vector) for vector in vectors])
    distinct, columns = np.unique(terms, return_inverse=True)
    matrix = sparse.csr_array((weights, (rows, columns)), (len(vectors), len(distinct)))
    return np.asarray((matrix @ matrix.T).toarray())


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
        merit = similarity * coherence * np.exp(-np.fmax(days[at] - days[:at], 0) / decay_days)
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

"""Where a cluster would most easily come apart."""

import numpy as np

from matcher.arrays import Array

_BACKGROUND = 1e-3  # keeps the graph connected


def weakest_cut(edges: Array, sizes: Array) -> Array:
    """The parts on the smaller side of the cut of least conductance.

    `edges` weighs those between each two parts, and twice those within one. It sweeps the parts in the order of the
    Fiedler vector (Shi and Malik, 2000).
    """
    weights = edges + _BACKGROUND * np.outer(sizes, sizes) / sizes.sum()
    scale = weights.sum(1) ** -0.5
    order = np.argsort(np.linalg.eigh(weights * np.outer(scale, scale))[1][:, -2] * scale, kind="stable")
    ordered, before = edges[np.ix_(order, order)], np.cumsum(sizes[order])[:-1]
    volume = np.cumsum(ordered.sum(1))
    across = (volume - ordered.cumsum(0).cumsum(1).diagonal())[:-1]
    # Added to both, so that a few articles with no edges at all are not the surest cut.
    at = int(((across + 0.5) / (np.minimum(volume, volume[-1] - volume)[:-1] + 1)).argmin())
    return order[: at + 1] if 2 * before[at] <= sizes.sum() else order[at + 1 :]

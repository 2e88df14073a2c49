"""Where a cluster would most easily come apart."""

from typing import NamedTuple

import numpy as np

from matcher.arrays import Array

_LEAST_SIDE = 2
_BACKGROUND = 1e-3  # keeps the graph connected


class Cut(NamedTuple):
    smaller: list[int]
    edges: int  # across it
    conductance: float  # those edges, as a share of all that the side with fewer has


def weakest_cut(edges: Array, sizes: Array) -> Cut | None:
    """`edges` counts those between each two parts, and twice those within one. Each side keeps two articles or more.

    It sweeps the parts in the order of the Fiedler vector (Shi and Malik, 2000).
    """
    if len(sizes) < 2:
        return None
    weights = edges + _BACKGROUND * np.outer(sizes, sizes) / sizes.sum()
    scale = weights.sum(1) ** -0.5
    order = np.argsort(np.linalg.eigh(weights * np.outer(scale, scale))[1][:, -2] * scale, kind="stable")
    ordered, before = edges[np.ix_(order, order)], np.cumsum(sizes[order])[:-1]
    volume = np.cumsum(ordered.sum(1))
    across = (volume - ordered.cumsum(0).cumsum(1).diagonal())[:-1]
    # Added to both, so that a few articles with no edges at all are not the surest cut.
    conductance = (across + 0.5) / (np.minimum(volume, volume[-1] - volume)[:-1] + 1)
    conductance[np.minimum(before, sizes.sum() - before) < _LEAST_SIDE] = np.inf
    at = int(conductance.argmin())
    if np.isinf(conductance[at]):
        return None
    smaller = order[: at + 1] if 2 * before[at] <= sizes.sum() else order[at + 1 :]
    return Cut(smaller.tolist(), int(across[at]), float(conductance[at]))

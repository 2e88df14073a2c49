"""For a story, the nearest stories of another language: FAISS shortlists, and exact cosines re-rank."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import faiss
import numpy as np
from scipy import sparse

from matcher.arrays import Array
from matcher.article import DAY
from matcher.links.vectors import Sketch, centred

REACH_DAYS = 7  # the longest gap between two linked stories
_UNKNOWN_GAP_DAYS = 1
_PER_DAY = 0.012  # what a day's gap takes off a cosine
LARGE = 30  # originals
_SHORTLIST, _CANDIDATES = 16, 3
_AT_ONCE = 512


class Scale(NamedTuple):
    """What suits the cosines of one kind of vectors."""

    least_closeness: float
    for_size: float  # so that a story is preferred to a stray piece of it


GLOSSED, ENCODED = Scale(0.12, 0.1), Scale(0.35, 0.03)


class Member(NamedTuple):
    id: int
    originals: int
    first_at: int | None
    last_at: int | None
    sketch: Sketch


class Candidate(NamedTuple):
    own: Member
    other: Member
    cosine: float
    gap_days: float
    leads: tuple[float, float]  # for each of the two, by how much this pair is closer than its next best


class Side:
    """One language's stories. `terms` is the size of the table of glosses, or 0 for an encoder's vectors."""

    def __init__(self, members: Sequence[Member], terms: int) -> None:
        self.members, self.rows = members, {each.id: row for row, each in enumerate(members)}
        self.vectors, self.bags = np.array([each.sketch.vector for each in members]), None
        if terms:
            ends = np.cumsum([0, *(len(each.sketch.terms) for each in members)])
            weights = np.concatenate([each.sketch.weights for each in members])
            columns = np.concatenate([each.sketch.terms for each in members])
            self.bags = sparse.csr_array((weights, columns, ends), shape=(len(members), terms))
        else:
            self.vectors = centred(self.vectors)
        self.scale = GLOSSED if terms else ENCODED
        self.spans = np.array([(each.first_at, each.last_at) for each in members], float) / DAY
        self.sizes = np.minimum([each.originals for each in members], LARGE) ** self.scale.for_size

    def compare(self, rows: Array, other: "Side", columns: Array) -> tuple[Array, Array, Array]:
        """Cosines, gaps and closeness."""
        if self.bags is None or other.bags is None:
            cosines = np.einsum("ij,ij->i", self.vectors[rows], other.vectors[columns])
        else:
            cosines = np.asarray(self.bags[rows].multiply(other.bags[columns]).sum(1)).ravel()
        own, theirs = self.spans[rows], other.spans[columns]
        gaps = np.maximum(own[:, 0] - theirs[:, 1], theirs[:, 0] - own[:, 1]).clip(0)
        gaps = np.nan_to_num(gaps, nan=_UNKNOWN_GAP_DAYS)
        sizes = self.sizes[rows] * other.sizes[columns]
        return cosines, gaps, np.where(gaps > REACH_DAYS, 0, cosines * sizes - _PER_DAY * gaps).clip(0)


class _Neighbours:
    """For the rows of one side that were looked up, the closest of another side."""

    def __init__(self, side: Side, other: Side) -> None:
        self._side, self._other, self._least = side, other, side.scale.least_closeness
        self._near: dict[int, tuple[list[int], list[float]]] = {}

    def look(self, wanted: Collection[int]) -> None:
        side, other = self._side, self._other
        rows, count = np.array(sorted(set(wanted) - self._near.keys()), int), min(_SHORTLIST, len(other.members))
        for start in range(0, len(rows), _AT_ONCE):
            some = rows[start : start + _AT_ONCE]
            _, found = faiss.knn(side.vectors[some], other.vectors, count, faiss.METRIC_INNER_PRODUCT)
            closeness = side.compare(np.repeat(some, count), other, found.ravel())[2].reshape(found.shape)
            order = np.argsort(-closeness, axis=1, kind="stable")
            ranked = (np.take_along_axis(each, order, 1).tolist() for each in (found, closeness))
            self._near.update(zip(some.tolist(), zip(*ranked, strict=True), strict=True))

    def best(self, row: int) -> list[int]:
        columns, closeness = self._near[row]
        return [each for each, value in zip(columns[:_CANDIDATES], closeness, strict=False) if value > self._least]

    def rival(self, row: int, column: int) -> float:
        """In a small feed there may be none, which is no evidence for the pair."""
        rivals = (value for each, value in zip(*self._near[row], strict=True) if each != column)
        return max(next(rivals, 0), self._least)


def find_candidates(
    left: Side, right: Side, changed: Collection[int], linked: Collection[tuple[int, int]]
) -> list[Candidate]:
    """For the changed stories among these. The pairs that are `linked` now are always looked at again."""
    again = (each for pair in linked for each in (pair, pair[::-1]))
    pairs = {(left.rows[a], right.rows[b]) for a, b in again if a in left.rows and b in right.rows}
    of_left, of_right = _Neighbours(left, right), _Neighbours(right, left)
    for side, near in ((left, of_left), (right, of_right)):
        rows = [row for story, row in side.rows.items() if story in changed]
        near.look(rows)
        pairs |= {(row, column) if side is left else (column, row) for row in rows for column in near.best(row)}
    if not pairs:
        return []
    left_rows, right_rows = np.array(sorted(pairs)).T
    of_left.look(left_rows.tolist())
    of_right.look(right_rows.tolist())
    found = []
    measures = (each.tolist() for each in left.compare(left_rows, right, right_rows))
    for (a, b), cosine, gap, closeness in zip(sorted(pairs), *measures, strict=True):
        leads = closeness - of_left.rival(a, b), closeness - of_right.rival(b, a)
        if closeness > left.scale.least_closeness and 3 * closeness > -4 * min(leads):
            found.append(Candidate(left.members[a], right.members[b], cosine, gap, leads))
    return found

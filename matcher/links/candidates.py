"""For a story, the nearest stories of the other language: FAISS shortlists, and exact cosines re-rank."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import faiss
import numpy as np
from scipy import sparse

from matcher.arrays import Array
from matcher.article import DAY
from matcher.links.vectors import Sketch

REACH_DAYS = 7  # the longest gap between two linked stories
_UNKNOWN_GAP_DAYS = 1
_PER_DAY = 0.012  # what a day's gap takes off a cosine
LARGE = 30  # originals
_FOR_SIZE = 0.1  # so that a story is preferred to a stray piece of it
_SHORTLIST, _CANDIDATES = 16, 3
_LEAST_CLOSENESS = 0.12
_AT_ONCE = 512


class Member(NamedTuple):
    id: int
    originals: int
    first_at: int | None
    last_at: int | None
    sketch: Sketch


class Candidate(NamedTuple):
    glossed: Member
    target: Member
    cosine: float
    gap_days: float
    leads: tuple[float, float]  # for each of the two, by how much this pair is closer than its next best


class _Side:
    def __init__(self, members: Sequence[Member], terms: int) -> None:
        self.members = members
        self.vectors = np.array([each.sketch.vector for each in members])
        ends = np.cumsum([0, *(len(each.sketch.terms) for each in members)])
        weights = np.concatenate([each.sketch.weights for each in members])
        columns = np.concatenate([each.sketch.terms for each in members])
        self.bags = sparse.csr_array((weights, columns, ends), shape=(len(members), terms))
        self.spans = np.array([(each.first_at, each.last_at) for each in members], float) / DAY
        self.sizes = np.minimum([each.originals for each in members], LARGE) ** _FOR_SIZE
        self.near: dict[int, tuple[list[int], list[float]]] = {}

    def compare(self, rows: Array, other: "_Side", columns: Array) -> tuple[Array, Array, Array]:
        """Cosines, gaps and closeness."""
        cosines = np.asarray(self.bags[rows].multiply(other.bags[columns]).sum(1)).ravel()
        own, theirs = self.spans[rows], other.spans[columns]
        gaps = np.maximum(own[:, 0] - theirs[:, 1], theirs[:, 0] - own[:, 1]).clip(0)
        gaps = np.nan_to_num(gaps, nan=_UNKNOWN_GAP_DAYS)
        sizes = self.sizes[rows] * other.sizes[columns]
        return cosines, gaps, np.where(gaps > REACH_DAYS, 0, cosines * sizes - _PER_DAY * gaps).clip(0)

    def look(self, wanted: Collection[int], other: "_Side") -> None:
        rows, count = np.array(sorted(set(wanted) - self.near.keys()), int), min(_SHORTLIST, len(other.members))
        for start in range(0, len(rows), _AT_ONCE):
            some = rows[start : start + _AT_ONCE]
            _, found = faiss.knn(self.vectors[some], other.vectors, count, faiss.METRIC_INNER_PRODUCT)
            closeness = self.compare(np.repeat(some, count), other, found.ravel())[2].reshape(found.shape)
            order = np.argsort(-closeness, axis=1, kind="stable")
            ranked = (np.take_along_axis(each, order, 1).tolist() for each in (found, closeness))
            self.near.update(zip(some.tolist(), zip(*ranked, strict=True), strict=True))

    def best(self, row: int) -> list[int]:
        columns, closeness = self.near[row]
        return [each for each, value in zip(columns[:_CANDIDATES], closeness, strict=False) if value > _LEAST_CLOSENESS]

    def rival(self, row: int, column: int) -> float:
        """In a small feed there may be none, which is no evidence for the pair."""
        rivals = (value for each, value in zip(*self.near[row], strict=True) if each != column)
        return max(next(rivals, 0), _LEAST_CLOSENESS)


def find_candidates(
    glossed: Sequence[Member],
    target: Sequence[Member],
    changed: Collection[int],
    linked: Collection[tuple[int, int]],
    terms: int,
) -> list[Candidate]:
    """For the changed stories among these. The pairs that are `linked` now are always looked at again."""
    if not glossed or not target:
        return []
    left, right = _Side(glossed, terms), _Side(target, terms)
    row_of = {each.id: row for side in (glossed, target) for row, each in enumerate(side)}
    glossed_ids = {each.id for each in glossed}
    again = ((a, b) if a in glossed_ids else (b, a) for a, b in linked if a in row_of and b in row_of)
    pairs = {(row_of[a], row_of[b]) for a, b in again}
    for side, other in ((left, right), (right, left)):
        rows = [row for row, each in enumerate(side.members) if each.id in changed]
        side.look(rows, other)
        pairs |= {(row, column) if side is left else (column, row) for row in rows for column in side.best(row)}
    if not pairs:
        return []
    left_rows, right_rows = np.array(sorted(pairs)).T
    left.look(left_rows.tolist(), right)
    right.look(right_rows.tolist(), left)
    found = []
    measures = (each.tolist() for each in left.compare(left_rows, right, right_rows))
    for (a, b), cosine, gap, closeness in zip(sorted(pairs), *measures, strict=True):
        leads = closeness - left.rival(a, b), closeness - right.rival(b, a)
        if closeness > _LEAST_CLOSENESS and 3 * closeness > -4 * min(leads):
            found.append(Candidate(glossed[a], target[b], cosine, gap, leads))
    return found

"""Lists of who uses each term heavily. They find neighbours at a cost that hardly grows with the number of articles."""

from typing import NamedTuple

import numpy as np

from matcher.arrays import Array
from matcher.compiled import compiled
from matcher.lookup import directory_of, row_after

LISTED_TERMS = 64
_USERS_READ = 400  # of one term: the last listed


class Postings(NamedTuple):
    terms: Array  # sorted
    users: Array  # ascending within a term
    weights: Array
    directory: Array  # of the terms

    @classmethod
    def of(cls, terms: Array, weights: Array, starts: Array, ends: Array) -> "Postings":
        """User number `i` has the terms from `starts[i]` to `ends[i]`."""
        listed, users = _heaviest(weights, starts, ends)
        by_term = np.sort(terms[listed].astype(np.uint64) << 32 | np.arange(len(listed), dtype=np.uint64)) & 0xFFFFFFFF
        listed = listed[by_term]
        in_order = terms[listed]
        return cls(in_order, users[by_term], weights[listed], directory_of(in_order))


class Heaviest(NamedTuple):
    """The terms that some users would be listed under."""

    terms: Array
    users: Array  # ascending
    weights: Array

    @classmethod
    def of(cls, terms: Array, weights: Array, starts: Array) -> "Heaviest":
        listed, users = _heaviest(weights, starts[:-1], starts[1:])
        return cls(terms[listed], users, weights[listed])


@compiled
def top(weights: Array) -> Array:
    """Where the heaviest terms are."""
    return np.argsort(-weights, kind="mergesort")[:LISTED_TERMS]


@compiled
def _heaviest(weights: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    listed = np.empty(np.minimum(ends - starts, LISTED_TERMS).sum(), np.int64)
    users = np.empty(len(listed), np.int32)
    count = 0
    for user in range(len(starts)):
        own = weights[starts[user] : ends[user]]
        for place in top(own) if len(own) > LISTED_TERMS else np.arange(len(own)):
            listed[count], users[count] = starts[user] + place, user
            count += 1
    return listed, users


@compiled
def keep(keys: Array, values: Array, key: int, value: float) -> None:
    """Into a list of the highest values."""
    place = len(keys) - 1
    if value > values[place]:
        while place and value > values[place - 1]:
            keys[place], values[place] = keys[place - 1], values[place - 1]
            place -= 1
        keys[place], values[place] = key, value


@compiled
def shortlists(postings: Postings, current: Array, queries: Heaviest, rows: Array, length: int) -> Array:
    """For each row, the `current` users with the largest product on listed terms."""
    found = np.full((len(rows), length), -1, np.int64)
    partial, met = np.zeros(len(current), np.float32), np.empty(len(current) + 1, np.int32)
    for at in range(len(rows)):
        count = 0
        for own in range(np.searchsorted(queries.users, rows[at]), np.searchsorted(queries.users, rows[at], "right")):
            term, weight = queries.terms[own], queries.weights[own]
            last = row_after(term, postings.terms, postings.directory)
            first = max(row_after(term - 1, postings.terms, postings.directory) if term else 0, last - _USERS_READ)
            users, weights = postings.users[first:last], postings.weights[first:last]
            for place in range(len(users) - 1, -1, -1):
                user = np.uint32(users[np.uint32(place)])  # an unsigned index needs no test for counting from the end
                before = partial[user]
                met[np.uint32(count)] = user
                count += before == 0
                partial[user] = before + (weight * weights[np.uint32(place)] + np.float32(1e-9))
        merits = np.zeros(length)
        for user in met[:count]:
            if partial[user] > merits[-1] and current[user]:
                keep(found[at], merits, user, partial[user])
            partial[user] = 0
    return found

"""How often each term is in the news just now, beside how often it usually is."""

from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from matcher.archive import Archive, KeyedProfile, Stretch
from matcher.arrays import Array
from matcher.article import DAY
from matcher.text.lexicon import Lexicon

WINDOW = 4096  # articles
MASK = 2**20 - 1  # terms are counted by the last bits of their hashes


class RecentCounts(NamedTuple):
    counts: Array  # the articles that use each term
    rates: Array  # the share of articles that usually do
    articles: int
    per_day: float  # 0 without dates

    @classmethod
    def of(cls, terms: Sequence[Array], times: Array, rates: Array) -> "RecentCounts":
        counts = np.bincount(np.concatenate(terms) & MASK, minlength=MASK + 1).astype(np.uint16)
        return cls(counts, rates, len(terms), _per_day(times))


def usual_rates(lexicon: Lexicon) -> Array:
    """Not from a snapshot, which would take this week's news for usual."""
    return (np.bincount(lexicon.terms & MASK, lexicon.frequencies, MASK + 1) / max(lexicon.documents, 1)).astype("f4")


def _per_day(times: Array) -> float:
    """From the middle half, which a few wrong dates do not move."""
    days = times[~np.isnan(times)] / DAY
    return len(days) / (1 + 2 * float(np.ptp(np.percentile(days, [25, 75])))) if len(days) else 0.0


class LatestArrivals:
    """Counts over a sliding window of arrivals. It reads those that it missed from the archive."""

    def __init__(self, rates: Array) -> None:
        self._counts, self._rates = np.zeros(MASK + 1, np.uint16), rates
        self._entries: deque[tuple[int, float, Array]] = deque()
        self._next = 0

    def counts(self, archive: Archive, arrival: int, arriving: Sequence[KeyedProfile]) -> RecentCounts:
        """Of the stored originals before this arrival, and of those that are about to be stored."""
        if self._next < arrival:
            missed = archive.arrivals_in(Stretch("arrival", max(self._next, arrival - WINDOW), arrival))
            self._add(sorted(archive.entries(missed[:, 0].tolist()), key=lambda entry: entry.arrival))
        self._add(arriving)
        self._next = arriving[-1].arrival + 1 if arriving else arrival
        while self._entries and self._entries[0][0] < self._next - WINDOW:
            self._counts[self._entries.popleft()[2]] -= 1
        times = np.array([time for _, time, _ in self._entries])
        return RecentCounts(self._counts, self._rates, len(times), _per_day(times))

    def _add(self, entries: Iterable[KeyedProfile]) -> None:
        for entry in entries:
            cells = entry.profile.terms & MASK
            self._counts[cells] += 1
            self._entries.append((entry.arrival, np.nan if entry.time is None else entry.time, cells))

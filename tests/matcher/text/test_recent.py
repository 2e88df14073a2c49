import numpy as np

from matcher.archive import KeyedProfile
from matcher.article import DAY
from matcher.clustering.cluster import Outcome
from matcher.text import recent
from matcher.text.recent import LatestArrivals, RecentCounts
from matcher.training.memory import MemoryArchive
from tests.support import SAMPLE


def test_the_sliding_counts_are_those_of_the_window_after_a_restart_too(vectorise, monkeypatch):
    monkeypatch.setattr(recent, "WINDOW", 10)
    entries = [KeyedProfile(at, at, at * DAY, vectorise(record).profile) for at, record in enumerate(SAMPLE[:28])]
    archive, rates = MemoryArchive(), np.zeros(recent.MASK + 1, "f4")
    running = LatestArrivals(rates)
    for start in range(0, len(entries), 4):
        batch, window = entries[start : start + 4], entries[max(0, start - 6) : start + 4]
        times = np.array([each.time for each in window], float)
        expected = RecentCounts.of([each.profile.terms for each in window], times, rates)
        running.counts(archive, start, [])  # as a preview asks, which must leave no trace
        for counter in (running, LatestArrivals(rates)):
            found = counter.counts(archive, start, batch)
            assert found[2:] == expected[2:]
            assert np.array_equal(found.counts, expected.counts)
        archive.store(batch, Outcome(edges={each.key: [] for each in batch}))


def test_one_wrong_date_does_not_change_the_articles_a_day():
    times = np.repeat(np.arange(5.0) * DAY, 100)
    found = RecentCounts.of([np.uint32([])], np.append(times, 0.0 - 9000 * DAY), np.zeros(1)).per_day
    assert 95 < found < 105

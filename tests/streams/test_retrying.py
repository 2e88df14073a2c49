import threading

import pytest

from streams.retrying import backoff, retry


class Flaky:
    def __init__(self, failures):
        self.failures, self.calls = failures, 0

    def __call__(self):
        self.calls += 1
        if self.calls <= self.failures:
            raise OSError(f"failure {self.calls}")
        return "done"


def test_the_backoff_doubles_up_to_its_limit():
    assert [backoff(failures, 2, 10) for failures in (1, 2, 3, 4, 10**6)] == [2, 4, 8, 10, 10]


def test_each_failure_is_reported_with_its_wait():
    seen = []
    result = retry(Flaky(3), OSError, first=0.001, longest=0.003, on_failure=lambda e, s: seen.append((str(e), s)))
    assert (result, seen) == ("done", [("failure 1", 0.001), ("failure 2", 0.002), ("failure 3", 0.003)])


def test_the_last_error_is_raised_when_the_attempts_are_used_up():
    with pytest.raises(OSError, match="failure 3"):
        retry(Flaky(9), OSError, attempts=3)


def test_another_error_is_not_retried():
    with pytest.raises(OSError, match="failure 1"):
        retry(Flaky(1), KeyError)


def test_a_stop_ends_the_wait_without_another_attempt():
    stop = threading.Event()
    with pytest.raises(OSError, match="failure 1"):
        retry(Flaky(1), OSError, first=3600, longest=3600, stop=stop, on_failure=lambda *_: stop.set())

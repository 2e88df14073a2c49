"""The one way to wait after a failure, and to try again."""

import threading
from collections.abc import Callable
from typing import TypeVar

from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, stop_never

_MOST_DOUBLINGS = 64  # more would overflow a float in the end, and no wait is that long
_Result = TypeVar("_Result")


def backoff(failures: int, first: float, longest: float) -> float:
    """The seconds to wait after this many failures in a row: `first` after one, then doubled up to `longest`."""
    return min(first * 2.0 ** min(max(failures - 1, 0), _MOST_DOUBLINGS), longest)


def retry(
    attempt: Callable[[], _Result],
    errors: type[BaseException] | tuple[type[BaseException], ...],
    *,
    first: float = 0,
    longest: float = 0,
    attempts: int | None = None,
    stop: threading.Event | None = None,
    on_failure: Callable[[BaseException, float], None] | None = None,
) -> _Result:
    """Calls `attempt` until it returns, with a `backoff` after each of the `errors`.

    `on_failure` is given the error and the seconds of the coming wait. The last error is raised when the `attempts`
    are used up or `stop` is set, which also cuts a wait short. The first attempt is always made.
    """
    stopping = stop or threading.Event()

    def wait(state: RetryCallState) -> None:
        error = state.outcome.exception() if state.outcome else None
        assert error is not None
        seconds = backoff(state.attempt_number, first, longest)
        if on_failure:
            on_failure(error, seconds)
        if stopping.wait(seconds):
            raise error

    # The wait is in `before_sleep`, because tenacity would make one more attempt after a sleep that was cut short.
    return Retrying(
        retry=retry_if_exception_type(errors),
        stop=stop_after_attempt(attempts) if attempts else stop_never,
        before_sleep=wait,
        reraise=True,
    )(attempt)

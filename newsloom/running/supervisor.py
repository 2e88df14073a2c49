"""Runs parts side by side, and starts again any that fails."""

import logging
import threading
from collections.abc import Callable, Mapping
from time import monotonic

from matcher.errors import NewsloomError

log = logging.getLogger(__name__)

_FIRST_WAIT, _LONGEST_WAIT = 1, 60
_GRACE_SECONDS = 5  # a container is killed after ten


def supervise(parts: Mapping[str, Callable[[], None]], stop: threading.Event) -> None:
    """Each part runs until `stop` is set. One that is slow to end is left behind; a transaction is never half done."""
    threads = [
        threading.Thread(target=_keep_running, args=[name, part, stop], name=name, daemon=True)
        for name, part in parts.items()
    ]
    for thread in threads:
        thread.start()
    try:
        stop.wait()
    finally:
        stop.set()
        deadline = monotonic() + _GRACE_SECONDS
        for thread in threads:
            thread.join(max(0, deadline - monotonic()))


def _keep_running(name: str, part: Callable[[], None], stop: threading.Event) -> None:
    wait = 0
    while not stop.wait(wait):
        started, cause, bug = monotonic(), "it ended", None
        try:
            part()
        except (NewsloomError, OSError) as error:
            cause = str(error)
        except BaseException as error:  # uvicorn fails with SystemExit
            cause, bug = repr(error), error
        wait = _FIRST_WAIT if monotonic() - started > _LONGEST_WAIT else min(2 * wait or _FIRST_WAIT, _LONGEST_WAIT)
        if not stop.is_set():
            log.error("%s failed, and starts again in %g s: %s", name, wait, cause, exc_info=bug)

"""`Newsloom`: the client, and `run`, which keeps a server and the background work going around it."""

import threading
from collections.abc import Callable

from newsloom.api.client import Client


class Newsloom(Client):
    """A database of clustered news. Keywords are settings (see docs/usage.md). Threads may share one.

    A correction binds streaming and `recluster` until it is undone. One that contradicts another raises ConflictError.
    """

    def run(self, stop: threading.Event | None = None, *, progress: Callable[[str], None] = lambda _: None) -> None:
        """Poll feeds, serve the page, send alerts and re-cluster nightly, until `stop` is set. Failures are logged."""
        from newsloom import running

        self._remember_encoder()
        running.run(self, self._database, self._settings, stop or threading.Event(), progress)

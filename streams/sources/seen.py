"""Which files a watch has read, so that it reads each again only when it changes."""

import time
from collections.abc import Iterable, Iterator
from pathlib import Path

_SETTLED_SECONDS = 1  # a file that changed more recently may be half written


class SeenFiles:
    def __init__(self) -> None:
        self._stamps: dict[str, tuple[int, int]] = {}

    def unread(self, files: Iterable[str], *, again: bool) -> Iterator[str]:
        """At first all of them, so that reading reports what is wrong with any; `again`, those that changed."""
        for file in files:
            try:
                status = Path(file).stat()
            except OSError:
                if not again:
                    yield file
                continue
            stamp, age = (status.st_mtime_ns, status.st_size), time.time() - status.st_mtime
            if not again or not (self._stamps.get(file) == stamp or 0 <= age < _SETTLED_SECONDS):
                self._stamps[file] = stamp
                yield file

"""Keeps the parts' plans on disk until all are made, since none may be applied before the run is known to go on."""

import os
import pickle
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from matcher.errors import NewsloomError
from streams.recluster.plan import Plan
from streams.recluster.window import Refreshed

_MOST_IN_MEMORY = 64 * 2**20  # bytes


class Spool:
    """Its file has no name, so a killed run leaves nothing behind."""

    def __init__(self, folder: Path) -> None:
        """`folder` is preferred to the temporary one, which may be in memory."""
        self._folder = str(folder) if os.access(folder, os.W_OK) else None
        self._file = tempfile.SpooledTemporaryFile(_MOST_IN_MEMORY, dir=self._folder)  # noqa: SIM115
        self._count = 0

    def add(self, plan: Plan, refreshed: Refreshed) -> None:
        try:
            pickle.dump((plan, refreshed), self._file)
            self._file.flush()
        except OSError as error:
            place = self._folder or tempfile.gettempdir()
            raise NewsloomError(f"stopped, with nothing changed: cannot keep the plan in {place}: {error}") from error
        self._count += 1

    def __iter__(self) -> Iterator[tuple[Plan, Refreshed]]:
        self._file.seek(0)
        for _ in range(self._count):
            yield pickle.load(self._file)

    def close(self) -> None:
        with suppress(OSError):  # on a full disk, closing tries the failed write again
            self._file.close()

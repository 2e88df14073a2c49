"""A second process, which prepares the next batches and counts the names in the last, while this one commits.

Nothing slow is imported here, so that both processes can load at the same time.
"""

import gc
import os
import pickle
import shutil
import signal
import tempfile
import threading
import time
import uuid
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from loky import ProcessPoolExecutor

from streams.settings import Settings
from streams.sources.files import temporary_space

if TYPE_CHECKING:
    from streams.entities.consumer import EntityConsumer
    from streams.models import Models

_Result = TypeVar("_Result")


class Job(Generic[_Result]):
    """Work that is done when its result is asked for, unless the second process has taken it."""

    def __init__(self, work: "Callable[[Models], _Result]", submitted: Future[Path] | None = None) -> None:
        self._work, self._submitted = work, submitted

    def result(self, models: "Models") -> _Result:
        """If the second process failed, for whatever reason, this one does the work."""
        if self._submitted and not self._submitted.exception():
            with suppress(OSError):
                pickled = (file := self._submitted.result()).read_bytes()
                file.unlink()
                return cast(_Result, pickle.loads(pickled))
        return self._work(models)


class Prefetcher:
    def __init__(self, settings: Settings) -> None:
        self._settings = Settings(
            db=settings.db,
            model=settings.model,
            dictionary=settings.dictionary,
            section_confidence=settings.section_confidence,
        )
        self._counting: Future[None] | None = None
        # Results come back in files: loky waits for ever if its process dies halfway through sending a large one.
        with temporary_space():
            self._folder = tempfile.TemporaryDirectory(prefix="newsloom-")
        self._executor = None
        with suppress(OSError, NotImplementedError):  # some systems have no semaphores
            # Not multiprocessing: a fork hangs after OpenMP has run, and a spawn would run the caller's script again.
            self._executor = ProcessPoolExecutor(
                1,
                initializer=_follow,
                initargs=(os.getpid(), self._folder.name),
                env={"OMP_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"},
            )
        self._loading = self._submit(_load)  # the process warms up while the files are read

    @property
    def has_loaded(self) -> bool:
        return self._loading is None or self._loading.done()

    def submit(self, work: "Callable[[Models], _Result]") -> Job[_Result]:
        """`work` is pickled. The models that it gets there can only prepare articles."""
        return Job(work, self._submit(_to_file, work, self._folder.name))

    def count_some_names(self) -> None:
        """Has the entities' consumer take a step, if enough has been committed. It does not wait."""
        if self._counting is None or self._counting.done():
            self._counting = self._submit(_count_some_names)

    def count_names(self, *, all_waiting: bool) -> bool:
        """Waits until the entities' consumer has taken a step, or has caught up. False if it failed."""
        submitted = self._submit(_count_names, all_waiting)
        return submitted is not None and not submitted.exception()

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)
        self._folder.cleanup()

    def _submit(self, work: Callable[..., Any], *arguments: object) -> Future[Any] | None:
        if self._executor:
            with suppress(Exception):
                return self._executor.submit(work, self._settings, *arguments)
        return None


def _follow(parent: int, folder: str) -> None:
    """Leave Ctrl-C to the parent, and end when it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@cache
def _models(settings: Settings) -> "Models":
    from streams.models import Models

    gc.set_threshold(100_000, 20, 20)  # as the command does
    models = Models(settings)
    models.warm_up(preparing=True)
    return models


def _load(settings: Settings) -> None:
    _models(settings)


def _to_file(settings: Settings, work: "Callable[[Models], object]", folder: str) -> Path:
    file = Path(folder, uuid.uuid4().hex)
    file.write_bytes(pickle.dumps(work(_models(settings))))
    return file


@cache
def _entities(settings: Settings) -> "EntityConsumer":
    from matcher.entities.resolution import Resolver
    from storage.database import Database
    from streams.entities.consumer import EntityConsumer

    models = _models(settings)
    return EntityConsumer(Database(settings.db), Resolver(models.trained.gazetteer), models.mentions)


def _count_some_names(settings: Settings) -> None:
    _entities(settings).step_if_full()


def _count_names(settings: Settings, all_waiting: bool) -> None:
    consumer = _entities(settings)
    (consumer.catch_up if all_waiting else consumer.step)()

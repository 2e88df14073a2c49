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
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from loky import ProcessPoolExecutor

from matcher.article import Article
from streams.settings import Settings
from streams.sources.files import temporary_space

if TYPE_CHECKING:
    from matcher.profiled import ProfiledArticle
    from streams.entities.consumer import EntityConsumer
    from streams.models import Models


class Prefetcher:
    """If the process fails, for whatever reason, there is no result and the caller does the work."""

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
        self._loading = self.submit([])  # the process warms up while the files are read

    @property
    def has_loaded(self) -> bool:
        return self._loading is None or self._loading.done()

    def submit(self, articles: Sequence[Article]) -> Future[Path] | None:
        return self._submit(_prepare_all, [replace(article, record={}) for article in articles], self._folder.name)

    def result(self, submitted: Future[Path] | None, articles: Sequence[Article]) -> "list[ProfiledArticle] | None":
        """`articles` are the ones that were submitted."""
        if submitted is None or submitted.exception():
            return None
        file = submitted.result()
        with suppress(OSError):
            prepared = pickle.loads(file.read_bytes())
            file.unlink()
            return [
                each._replace(article=replace(article, guessed_section=section))
                for (section, each), article in zip(prepared, articles, strict=True)
            ]
        return None

    def count_some_names(self) -> None:
        """Has the entities' consumer take a step, if enough has been committed. It does not wait."""
        if self._counting is None or self._counting.done():
            self._counting = self._submit(_count_some_names)

    def count_all_names(self) -> None:
        """Waits until the entities' consumer has caught up, or has failed."""
        wait(filter(None, [self._submit(_count_all_names)]))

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


def _prepare_all(settings: Settings, articles: list[Article], folder: str) -> Path:
    file = Path(folder, uuid.uuid4().hex)
    prepared, blank = _models(settings).prepare_all(articles), Article("")  # the caller still has the articles
    file.write_bytes(pickle.dumps([(each.article.guessed_section, each._replace(article=blank)) for each in prepared]))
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


def _count_all_names(settings: Settings) -> None:
    _entities(settings).catch_up()

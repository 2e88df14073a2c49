"""Prepares the next batch in a second process, while this one commits the last.

Nothing slow is imported here, so that both processes can load at the same time.
"""

import os
import pickle
import shutil
import signal
import tempfile
import threading
import time
import uuid
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from loky import ProcessPoolExecutor

from matcher.article import Article
from streams.settings import Settings
from streams.sources.files import temporary_space

if TYPE_CHECKING:
    from matcher.profiled import ProfiledArticle
    from streams.models import Models


class Prefetcher:
    """If the process fails, for whatever reason, there is no result and the caller does the work."""

    def __init__(self, settings: Settings) -> None:
        self._settings = Settings(
            model=settings.model, dictionary=settings.dictionary, section_confidence=settings.section_confidence
        )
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
        if self._executor:
            with suppress(Exception):
                bare = [replace(article, record={}) for article in articles]
                return self._executor.submit(_prepare_all, self._settings, bare, self._folder.name)
        return None

    def result(self, submitted: Future[Path] | None, articles: Sequence[Article]) -> "list[ProfiledArticle] | None":
        """`articles` are the ones that were submitted. They get back their records, which were not sent."""
        if submitted is None or submitted.exception():
            return None
        file = submitted.result()
        with suppress(OSError):
            prepared: list[ProfiledArticle] = pickle.loads(file.read_bytes())
            file.unlink()
            return [
                each._replace(article=replace(article, guessed_section=each.article.guessed_section))
                for each, article in zip(prepared, articles, strict=True)
            ]
        return None

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)
        self._folder.cleanup()


def _follow(parent: int, folder: str) -> None:
    """Leave Ctrl-C to the parent, and end when it is killed."""

    def wait() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


@cache
def _models(settings: Settings) -> "Models":
    from streams.models import Models

    models = Models(settings)
    models.warm_up(preparing=True)
    return models


def _prepare_all(settings: Settings, articles: list[Article], folder: str) -> Path:
    file = Path(folder, uuid.uuid4().hex)
    file.write_bytes(pickle.dumps(list(map(_models(settings).prepare, articles))))
    return file

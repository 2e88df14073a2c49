"""All that can be worked out from an article alone, here or in a helper process on a second core."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from matcher.article import Article
from streams.settings import Settings

if TYPE_CHECKING:
    from matcher.model import Model
    from matcher.text.profile import Profile


class Prepared(NamedTuple):
    profile: bytes
    search_terms: str
    section: str | None


def guess_section(model: "Model", settings: Settings, article: Article, profile: "Profile") -> str | None:
    labeller = None if article.section else model.labeller(article.language)
    return labeller(article, profile, settings.section_confidence) if labeller else None


class Helper:
    """Prepares one batch while the one before is placed. If it fails, for whatever reason, the caller does the work."""

    def __init__(self, settings: Settings) -> None:
        # Not multiprocessing: a fork hangs after OpenMP has run, and a spawn would run the caller's script again.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self._process = subprocess.Popen([sys.executable, "-P", "-m", __name__], env=environment, **pipes)  # type: ignore[call-overload]
        self._send(
            Settings(
                model=settings.model, dictionary=settings.dictionary, section_confidence=settings.section_confidence
            )
        )

    def ask(self, articles: Sequence[Article]) -> None:
        self._send([replace(article, record={}) for article in articles])

    def answer(self) -> list[Prepared] | None:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return [Prepared(*each) for each in pickle.load(self._process.stdout)]
        return None

    def close(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass

    def _send(self, value: object) -> None:
        with suppress(OSError):
            pickle.dump(value, self._process.stdin)
            self._process.stdin.flush()


def _serve() -> None:
    from matcher.model import Model
    from matcher.text.profiler import Profiler
    from matcher.text.search_terms import index_terms

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    settings = pickle.load(sys.stdin.buffer)
    model, profiler = Model(settings.model), Profiler(settings.dictionary)
    profiler(Article("", "Load the kernels while the files are read"))
    while True:
        prepared = []
        for article in pickle.load(sys.stdin.buffer):  # which ends the process when the caller's does
            profile = profiler(article)
            section = guess_section(model, settings, article, profile)
            prepared.append((profile.to_bytes(), index_terms(article.title, article.text), section))
        pickle.dump(prepared, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()

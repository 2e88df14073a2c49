"""Scoring the model on labelled data, and fitting the settings to it."""

from collections.abc import Callable, Mapping
from pathlib import Path

from matcher.article import Level
from newsloom.api.base import Base
from newsloom.api.ingest import Progress
from streams.reports import Calibration, Evaluation
from streams.sources.records import Reading


class Training(Base):
    def evaluate(
        self,
        file: str | Path,
        *,
        level: Level | None = None,
        recluster: bool = False,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        progress: Progress | None = None,
    ) -> list[Evaluation]:
        """Score on labelled articles or pairs. The database is not used. `level` is for the CNSE/CNSS layout."""
        from streams.sources.labelled import read_corpus
        from streams.training import evaluation

        corpus = read_corpus(file, level, Reading.of(self._settings, map, encoding))
        with self._busy:
            return evaluation.evaluate(self._models, corpus, progress, recluster=recluster)

    def calibrate(
        self,
        file: str | Path,
        *,
        level: Level | None = None,
        map: Mapping[str, str] | None = None,
        encoding: str | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> list[Calibration]:
        """Find the breadth settings that suit a labelled sample best, for one level or for all that it has."""
        from streams.sources.labelled import read_corpus
        from streams.training.evaluation import calibrate

        corpus = read_corpus(file, level, Reading.of(self._settings, map, encoding))
        levels = [each for each in corpus.levels() if level in (None, each)]
        with self._busy:
            return calibrate(self._models, corpus, levels, progress)

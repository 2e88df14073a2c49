"""Scores the pipeline on labelled data."""

import tempfile
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import NamedTuple

from matcher.article import LEVELS, Level
from matcher.errors import NewsloomError
from matcher.metrics import Agreement, b_cubed, lea, pairwise, purity
from matcher.scoring.headline_texts import opening
from matcher.training.labelled_pairs import vectorise_pairs
from matcher.training.labels import Corpus, LabelledPair
from storage.database import Database
from storage.reading.articles import export
from storage.window import Window
from streams.ingest.loop import ingest
from streams.models import Models
from streams.recluster.job import Job
from streams.recluster.report import ReclusterReport
from streams.report import IngestReport
from streams.results import Evaluation
from streams.transaction import Writer

Progress = Callable[[IngestReport], None]
Clusters = dict[Level, list[int]]  # for each article


class Stage(NamedTuple):
    clusters: Clusters
    run: ReclusterReport | None  # the one that led to them


def evaluate(
    models: Models, corpus: Corpus, progress: Progress | None = None, *, recluster: bool = False
) -> list[Evaluation]:
    if not corpus.levels():
        raise NewsloomError(f"{corpus.name}: no record has an event, story, same_event or same_story label")
    return [*_of_articles(models, corpus, progress, recluster), *_of_pairs(models, corpus.pairs)]


def cluster_alone(
    models: Models, corpus: Corpus, progress: Progress | None = None, *, recluster: bool = False
) -> Clusters:
    """Each article's clusters on arrival, or after `recluster --all`."""
    *_, last = cluster_in_stages(models, corpus, [Window()] if recluster else [], progress)
    return last.clusters


def cluster_in_stages(
    models: Models, corpus: Corpus, windows: Iterable[Window | None], progress: Progress | None = None
) -> list[Stage]:
    """On arrival, then after a forced run on each window in turn; None is the default window.

    From the real pipeline and a temporary database. The labels are not passed in.
    """
    unlabelled = (replace(item.article, id=str(at), record={"id": str(at)}) for at, item in enumerate(corpus.articles))
    with tempfile.TemporaryDirectory() as folder, closing(Database(Path(folder) / "evaluation.db")) as database:
        ingest(Writer(database, models), unlabelled, progress=progress)
        stages = [Stage(_clusters(database), None)]
        for window in windows:
            report = Job(Writer(database, models), window, lambda _: None).run(force=True)
            stages.append(Stage(_clusters(database), report))
    return stages


def _clusters(database: Database) -> Clusters:
    with database.reading() as connection:
        rows = sorted((int(row["id"]), row["event_id"], row["story_id"]) for row in export(connection))
    return {"event": [row[1] for row in rows], "story": [row[2] for row in rows]}


def _of_articles(models: Models, corpus: Corpus, progress: Progress | None, recluster: bool) -> list[Evaluation]:
    levels = corpus._replace(pairs=[]).levels()
    found = cluster_alone(models, corpus, progress, recluster=recluster) if levels else {}
    results = []
    for level in levels:
        gold = [item.label(level) for item in corpus.articles]
        count, own = len(gold) - gold.count(None), found[level]
        largest = purity(gold, own) if level == "story" else None
        results.append(
            Evaluation(level, count, pairwise(gold, own), b_cubed(gold, own), lea=lea(gold, own), purity=largest)
        )
    return results


def _of_pairs(models: Models, pairs: list[LabelledPair]) -> list[Evaluation]:
    if not pairs:
        return []
    odds = {"graph": models.scorer(vectorise_pairs(pairs, models.trained, models.profiler))[:, 1:]}
    if models.headlines:
        odds["headline model"] = models.headlines.alone(
            [(opening(a.title, a.text), opening(b.title, b.text)) for a, b, *_ in pairs]
        )
    results = []
    for level, scorer in product(Corpus("", [], pairs).levels(), odds):
        said = (odds[scorer][:, LEVELS.index(level)] > 0).tolist()
        known = [
            (bool(truth), yes)
            for pair, yes in zip(pairs, said, strict=True)
            if (truth := pair.label(level)) is not None
        ]
        accuracy = sum(truth == yes for truth, yes in known) / len(known)
        results.append(Evaluation(level, len(known), Agreement.of_verdicts(known), None, accuracy, scorer))
    return results

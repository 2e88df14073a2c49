"""Scores the pipeline on labelled data, and fits each level's breadth to a labelled sample."""

import tempfile
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from matcher.article import LEVELS, Level
from matcher.errors import NewsloomError
from matcher.metrics import Agreement, b_cubed, lea, pairwise, purity
from matcher.optional.dc_match.texts import opening
from matcher.options import ClusteringOptions
from matcher.training.labelled_pairs import vectorise_pairs
from matcher.training.labels import Corpus, Labelled, LabelledPair
from matcher.training.rollouts import Rollout
from matcher.training.streams import StreamMaker
from storage.database import Database
from storage.export import export
from storage.window import Window
from streams.ingest.loop import ingest
from streams.models import Models
from streams.recluster.job import Job
from streams.recluster.report import ReclusterReport
from streams.reports import Calibration, Evaluation, IngestReport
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


_STEPS = (0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)
# One lucky merge moves the F1 of a sample with few clusters. A gain under this, over the root of their number,
# is taken for noise, and no reason to move further from the default.
_NOISE = 0.1
_PATIENCE = 3


def calibrate(
    models: Models, corpus: Corpus, levels: Sequence[Level], report: Callable[[str], None] = lambda _: None
) -> list[Calibration]:
    """Clusters the sample again for each value tried. Events come first, since stories are made of them."""
    if not levels:
        raise NewsloomError(f"{corpus.name}: no record has an event, story, same_event or same_story label")
    items = _with_paired_articles(corpus)
    rollouts = []
    for language in sorted({item.article.language for item in items}):
        maker = StreamMaker(language, [], models.profiler, models.vectoriser(language), 0)
        stream = maker.plain(corpus._replace(articles=items))
        rollouts.append(Rollout(stream, models.trained.lexicon(language), models.scorer))
    options, results = models.settings.clustering, []
    for level in levels:
        setting = f"{level}_breadth"

        def f1(
            value: float, level: Level = level, setting: str = setting, options: ClusteringOptions = options
        ) -> float:
            found: dict[str, tuple[str, int]] = {}
            for rollout in rollouts:
                clusters = rollout.run(models.trained.matcher.classifiers, options.broadened(level, value)).clusters[
                    level
                ]
                for item, cluster in zip(rollout.stream.truth, clusters, strict=True):
                    found[item.article.id] = rollout.stream.language, cluster
            score = _agreement(corpus, level, found)
            report(f"{setting} = {value:+.1f}: F1 {100 * score:.1f}")
            return score

        before = f1(0)
        value, after = _search(f1, before, _NOISE / _independent_labels(corpus, level) ** 0.5)
        options = options.broadened(level, value)
        results.append(Calibration(level, setting, value, before, after))
    return results


def _independent_labels(corpus: Corpus, level: Level) -> int:
    clusters = {item.label(level) for item in corpus.articles} - {None}
    return len(clusters) or sum(pair.label(level) is not None for pair in corpus.pairs)


def _search(f1: Callable[[float], float], at_zero: float, noise: float) -> tuple[float, float]:
    best, best_f1 = 0.0, at_zero
    for sign in (1, -1):
        stalled = 0
        for step in _STEPS:
            score = f1(sign * step)
            stalled = 0 if score > best_f1 + noise else stalled + (score != best_f1)
            if score > best_f1 + noise:
                best, best_f1 = sign * step, score
            if stalled == _PATIENCE:
                break
    return best, best_f1


def _with_paired_articles(corpus: Corpus) -> list[Labelled]:
    paired = {side.id: Labelled(side) for pair in corpus.pairs for side in (pair.a, pair.b)}
    for item in corpus.articles:
        paired.pop(item.article.id, None)
    return [*corpus.articles, *sorted(paired.values(), key=lambda item: item.article.published_at or 0)]


def _agreement(corpus: Corpus, level: Level, found: dict[str, tuple[str, int]]) -> float:
    """B-cubed F1 where articles are labelled; otherwise the mean of the F1s for together and for apart."""
    gold = [item.label(level) for item in corpus.articles]
    if any(gold):
        return b_cubed(gold, [found[item.article.id] for item in corpus.articles]).f1
    known = [(p.label(level), found[p.a.id] == found[p.b.id]) for p in corpus.pairs if p.label(level) is not None]
    return (
        sum(
            Agreement.of_verdicts([(truth == side, said == side) for truth, said in known]).f1 for side in (True, False)
        )
        / 2
    )


def save_settings(values: dict[str, Any], path: Path) -> None:
    """Keeps the file's other settings and its comments."""
    try:
        document = tomlkit.parse(path.read_text("utf-8-sig")) if path.exists() else tomlkit.document()
        document.update(values)
        path.write_text(tomlkit.dumps(document), "utf-8")
    except (OSError, ValueError) as error:
        raise NewsloomError(f"cannot write the settings to {path}: {error}") from None

"""B-cubed F1 on the test splits, each alone in an empty database, beside the baseline."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path
from statistics import mean

import click

from benchmarks.corpora import CROWDED, LABELLED, TRAINED_ON, crowded, load, print_table
from benchmarks.rivals import RIVALS, Item, Setting
from matcher.article import DAY, LEVELS, Level
from matcher.metrics import b_cubed
from matcher.training.labels import Corpus, Labelled
from matcher.training.rollouts import Rollout
from matcher.training.streams import StreamMaker
from streams.models import Models
from streams.settings import Settings
from streams.training.evaluation import calibrate, cluster_alone

_TUNED_ON = {"tfidf": 2500, "minilm": 400, "textclust": 400}  # articles of each corpus; two are slow


def f1(models: Models, corpus: Corpus, level: Level, *, recluster: bool = False) -> float:
    found = cluster_alone(models, corpus, recluster=recluster)[level]
    return 100 * b_cubed([item.label(level) for item in corpus.articles], found).f1


def shuffled(corpus: Corpus) -> Corpus:
    return corpus._replace(articles=random.Random(0).sample(corpus.articles, len(corpus.articles)))


def candidate_recall(models: Models, corpus: Corpus, level: Level) -> float:
    """Of the articles that have an earlier one with their label, the share with one among their candidates."""
    language = corpus.name[:2]
    stream = StreamMaker(language, [], models.profiler, models.vectoriser(language), 0).plain(corpus)
    rollout = Rollout(stream, models.trained.lexicon(language), models.scorer)
    notes = rollout.run(models.trained.matcher.classifiers, models.settings.clustering)
    labels, seen, hits = [item.label(level) for item in stream.truth], set(), []
    for label, found in zip(labels, notes.candidates, strict=True):
        if label is not None and label in seen:
            hits.append(
                any(labels[key] == label for key in (found.keys if found.original is None else [found.original]))
            )
        seen.add(label)
    return 100 * mean(hits)


def calibrated(models: Models, name: str, level: Level) -> float | None:
    if name not in TRAINED_ON:
        return None
    (fitted,) = calibrate(models, load(name, "train"), [level])
    settings = replace(models.settings, **{fitted.setting: fitted.value})  # type: ignore[arg-type]
    return f1(Models(settings), load(name, "test"), level)


def _rival_scores(name: str, labelled: list[Labelled], level: Level, settings: list[Setting]) -> list[float]:
    items = [Item(each.title, each.text, (each.published_at or 0) / DAY) for each, *_ in labelled]
    rival, gold = RIVALS[name], [each.label(level) for each in labelled]
    represented = rival.represent(items)
    return [100 * b_cubed(gold, rival.cluster(items, represented, setting)).f1 for setting in settings]


@cache
def _tuned(name: str, level: Level) -> Setting:
    """One setting for the level, chosen on the last articles of the train splits."""
    settings = list(product(RIVALS[name].thresholds, RIVALS[name].deviations))
    parts = [load(each, "train").articles[-_TUNED_ON[name] :] for each in TRAINED_ON if LABELLED[each] == level]
    found = [_rival_scores(name, part, level, settings) for part in parts]
    return max(zip(map(mean, zip(*found, strict=True)), settings, strict=True))[1]


def rival_f1(rival: str, _: Models, name: str, level: Level) -> float:
    return _rival_scores(rival, load(name, "test").articles, level, [_tuned(rival, level)])[0]


COLUMNS: dict[str, Callable[[Models, str, Level], float | None]] = {
    "newsloom": lambda models, name, level: f1(models, load(name, "test"), level),
    "nightly": lambda models, name, level: f1(models, load(name, "test"), level, recluster=True),
    "shuffled": lambda models, name, level: f1(models, shuffled(load(name, "test")), level),
    "shuffled-nightly": lambda models, name, level: f1(models, shuffled(load(name, "test")), level, recluster=True),
    **{rival: partial(rival_f1, rival) for rival in RIVALS},
    "crowded": lambda models, name, level: f1(models, crowded(load(name, "test")), level) if name in CROWDED else None,
    "calibrated": calibrated,
    "recall": lambda models, name, level: candidate_recall(models, load(name, "test"), level),
}


def rows(models: Models, columns: tuple[str, ...]) -> Iterator[list[object]]:
    for level in LEVELS:
        measured = []
        for name in (name for name, own in LABELLED.items() if own == level):
            measured.append([COLUMNS[column](models, name, level) for column in columns])
            yield [name, *measured[-1]]
        means = (None if None in column else mean(column) for column in zip(*measured, strict=True))
        yield [f"**{level} score**", *means]


@click.command(help=__doc__)
@click.argument("columns", nargs=-1, type=click.Choice(list(COLUMNS)))
@click.option("--model", type=click.Path(path_type=Path), help="A model folder.  [default: the shipped model]")
def main(columns: tuple[str, ...], model: Path | None) -> None:
    columns = columns or tuple(COLUMNS)
    print_table(["corpus", *columns], rows(Models(Settings(model=model)), columns))


if __name__ == "__main__":
    main()

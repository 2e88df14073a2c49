"""B-cubed F1 on the test splits, each alone in an empty database, beside the baseline."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean

import click

from benchmarks import tfidf
from benchmarks.corpora import CROWDED, LABELLED, TRAINED_ON, crowded, load, print_table
from matcher.article import LEVELS, Level
from matcher.metrics import b_cubed
from matcher.training.labels import Corpus
from matcher.training.rehearsal import Rehearsal
from matcher.training.streams import StreamMaker
from streams.calibration import calibrate
from streams.evaluation import cluster_alone
from streams.pipeline.engine import Engine
from streams.settings import Settings


def f1(engine: Engine, corpus: Corpus, level: Level, *, recluster: bool = False) -> float:
    found = cluster_alone(engine, corpus, recluster=recluster)[level]
    return 100 * b_cubed([item.label(level) for item in corpus.articles], found).f1


def shuffled(corpus: Corpus) -> Corpus:
    return corpus._replace(articles=random.Random(0).sample(corpus.articles, len(corpus.articles)))


def candidate_recall(engine: Engine, corpus: Corpus, level: Level) -> float:
    """Of the articles that have an earlier one with their label, the share with one among their candidates."""
    language = corpus.name[:2]
    stream = StreamMaker(language, [], engine.profiler, engine.weigher(language), 0).plain(corpus)
    rehearsal = Rehearsal(stream, engine.model.lexicon(language), engine.scorer)
    notes = rehearsal.run(engine.model.matcher.judges, engine.settings.clustering)
    labels, seen, hits = [item.label(level) for item in stream.truth], set(), []
    for label, found in zip(labels, notes.candidates, strict=True):
        if label is not None and label in seen:
            hits.append(
                any(labels[key] == label for key in (found.keys if found.original is None else [found.original]))
            )
        seen.add(label)
    return 100 * mean(hits)


def calibrated(engine: Engine, name: str, level: Level) -> float | None:
    if name not in TRAINED_ON:
        return None
    (fitted,) = calibrate(engine, load(name, "train"), [level])
    settings = replace(engine.settings, **{fitted.setting: fitted.value})  # type: ignore[arg-type]
    return f1(Engine(settings), load(name, "test"), level)


COLUMNS: dict[str, Callable[[Engine, str, Level], float | None]] = {
    "newsloom": lambda engine, name, level: f1(engine, load(name, "test"), level),
    "nightly": lambda engine, name, level: f1(engine, load(name, "test"), level, recluster=True),
    "shuffled": lambda engine, name, level: f1(engine, shuffled(load(name, "test")), level),
    "shuffled-nightly": lambda engine, name, level: f1(engine, shuffled(load(name, "test")), level, recluster=True),
    "tfidf": lambda _, name, level: tfidf.scores(load(name, "test"), level, [tfidf.tuned(level)])[0],
    "crowded": lambda engine, name, level: f1(engine, crowded(load(name, "test")), level) if name in CROWDED else None,
    "calibrated": calibrated,
    "recall": lambda engine, name, level: candidate_recall(engine, load(name, "test"), level),
}


def rows(engine: Engine, columns: tuple[str, ...]) -> Iterator[list[object]]:
    for level in LEVELS:
        measured = []
        for name in (name for name, own in LABELLED.items() if own == level):
            measured.append([COLUMNS[column](engine, name, level) for column in columns])
            yield [name, *measured[-1]]
        means = (None if None in column else mean(column) for column in zip(*measured, strict=True))
        yield [f"**{level} score**", *means]


@click.command(help=__doc__)
@click.argument("columns", nargs=-1, type=click.Choice(list(COLUMNS)))
@click.option("--model", type=click.Path(path_type=Path), help="A model folder.  [default: the shipped model]")
def main(columns: tuple[str, ...], model: Path | None) -> None:
    columns = columns or tuple(COLUMNS)
    print_table(["corpus", *columns], rows(Engine(Settings(model=model)), columns))


if __name__ == "__main__":
    main()

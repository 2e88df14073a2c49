"""Headline models on the labelled pairs, and what one does to clustering and to speed."""

import time
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.accuracy import f1
from benchmarks.corpora import LABELLED, load, print_table
from streams.models import Models
from streams.settings import Settings
from streams.training.evaluation import evaluate


def pair_rows(corpus: str, folders: tuple[Path, ...]) -> Iterator[list[object]]:
    for folder in folders:
        for each in evaluate(Models(Settings(headline_model=folder)), load(corpus, "test")):
            if each.scorer != "graph" or folder == folders[0]:
                name = "the graph network" if each.scorer == "graph" else folder.name
                yield [name, each.level, 100 * each.pairwise.f1, 100 * (each.accuracy or 0)]


def clustering_rows(folder: Path) -> Iterator[list[object]]:
    variants = Models(Settings()), Models(Settings(headline_model=folder))
    for models in variants:  # so that loading is not timed
        f1(models, load("en-leads", "test")._replace(articles=load("en-leads", "test").articles[:50]), "event")
    for name, level in LABELLED.items():
        corpus, scores, seconds = load(name, "test"), [], []
        for models in variants:
            started = time.perf_counter()
            scores.append(f1(models, corpus, level))
            seconds.append(time.perf_counter() - started)
        yield [name, *scores, seconds[1] / seconds[0]]


@click.command(help=__doc__)
@click.argument("corpus", type=click.Choice(["zh-headlines", "mrpc", "clustering"]))
@click.argument("folders", nargs=-1, required=True, type=click.Path(path_type=Path))
def main(corpus: str, folders: tuple[Path, ...]) -> None:
    if corpus == "clustering":
        print_table(["corpus", "without", "with", "times as long"], clustering_rows(folders[0]))
    else:
        print_table([corpus, "level", "F1", "accuracy"], pair_rows(corpus, folders))


if __name__ == "__main__":
    main()

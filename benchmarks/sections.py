"""Accuracy of the section models on the test splits, each beside a linear SVM."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import numpy as np

from benchmarks.corpora import load, print_table
from matcher.neural.devices import choose_device
from matcher.optional.tensor_gcn import network
from matcher.optional.tensor_gcn.graphs import load_parser, number_words, parse
from matcher.sections import SECTION_EPOCHS
from matcher.sections.baseline import svm_accuracy
from matcher.sections.names import listed_section
from matcher.training.sections import Sectioned, accuracy, split, train_sections
from streams.models import Models
from streams.settings import Settings

_LANGUAGES = {"r8": "en", "zh-sections": "zh", "en-sections": "en", "en-rss": "en"}


def parts(name: str, validate: bool, *, listed: bool = False) -> tuple[list[Sectioned], list[Sectioned]]:
    def read(part: str) -> list[Sectioned]:
        articles = (replace(item.article, language=_LANGUAGES[name]) for item in load(name, part).articles)
        found = [
            (each, str(listed_section(each.section)) if listed else each.section) for each in articles if each.section
        ]
        # THUCNews calls its technology section science.
        return [
            (each, "technology" if listed and name == "zh-sections" and own == "science" else own)
            for each, own in found
        ]

    return split(read("train"), 5) if validate else (read("train"), read("test"))


def arrival_rows(models: Models, validate: bool) -> Iterator[list[object]]:
    for name, language in _LANGUAGES.items():
        with tempfile.TemporaryDirectory() as folder:
            scores = train_sections(
                *parts(name, validate),
                models.trained.lexicon(language),
                models.profiler,
                Path(folder) / "model",
                epochs=SECTION_EPOCHS,
                seed=0,
                device=choose_device("auto"),
                report=lambda _: None,
            )
        yield [name, "Text-Level GNN", f"{100 * scores.accuracy:.2f}", f"{100 * scores.svm_accuracy:.2f}"]


def shipped_rows(models: Models, validate: bool) -> Iterator[list[object]]:
    for name in ("zh-sections", "en-rss"):
        (fit, tested), labeller = parts(name, validate, listed=True), models.trained.labeller(_LANGUAGES[name])
        assert labeller is not None
        said = [
            (labeller(each, models.profiler(each), models.settings.section_confidence), own) for each, own in tested
        ]
        right = [found == own for found, own in said if found]
        scores = accuracy(labeller, tested, models.profiler), svm_accuracy(fit, tested)
        what = f"shipped; labels {len(right) / len(said):.1%}, and {np.mean(right):.1%} of those rightly"
        yield [name, what, *(f"{100 * each:.2f}" for each in scores)]


def nightly_rows(corpus_name: str, _: Models, validate: bool) -> Iterator[list[object]]:
    known, tested = parts(corpus_name, validate)
    everything, device = [*known, *tested], choose_device("auto")
    labels = np.unique([label for _, label in everything], return_inverse=True)[1]
    fit, unseen = np.split(np.arange(len(labels)), [len(known)])
    hidden = np.where(np.arange(len(labels)) < len(known), labels, 0)
    corpus = number_words(list(parse(load_parser("en"), [article for article, _ in everything])))
    graphs, svm = network.build_graphs(corpus, fit, hidden, device, lambda _: None), svm_accuracy(known, tested)
    alone = {f"GCN, {name} graph alone": [graph] for name, graph in zip(network.GRAPHS, graphs, strict=True)}
    for name, used in ({"TensorGCN": graphs} | (alone if corpus_name == "r8" else {})).items():
        found = network.classify(used, hidden, fit, device, lambda _: None).argmax(1)
        yield [corpus_name, name, f"{100 * np.mean(found[unseen] == labels[unseen]):.2f}", f"{100 * svm:.2f}"]


_KINDS: dict[str, Callable[[Models, bool], Iterator[list[object]]]] = {
    "arrival": arrival_rows,
    "shipped": shipped_rows,
    "nightly": partial(nightly_rows, "r8"),
    "nightly-rss": partial(nightly_rows, "en-rss"),
}


@click.command(help=__doc__)
@click.argument("kinds", nargs=-1, type=click.Choice(list(_KINDS)))
@click.option("--validate", is_flag=True, help="Score on a fifth of the train split instead, to choose settings.")
def main(kinds: tuple[str, ...], validate: bool) -> None:
    models = Models(Settings())
    rows = (row for kind in kinds or _KINDS for row in _KINDS[kind](models, validate))
    print_table(["corpus", "model", "accuracy", "linear SVM"], rows)


if __name__ == "__main__":
    main()

"""Accuracy of the section models on the test splits, each beside a linear SVM."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
import numpy as np

from benchmarks.corpora import load, print_table
from benchmarks.section_labels import labelled_parts
from matcher.neural.devices import choose_device
from matcher.optional.tensor_gcn import network
from matcher.optional.tensor_gcn.graphs import load_parser, number_words, parse
from matcher.sections import SECTION_EPOCHS
from matcher.sections.baseline import svm_accuracy
from matcher.sections.labeller import words_of
from matcher.sections.names import listed_section
from matcher.training.sections import Sectioned, split, train_sections
from streams.models import Models
from streams.settings import Settings

_LANGUAGES = {"r8": "en", "zh-sections": "zh", "en-sections": "en", "en-rss": "en"}
# THUCNews files world news under politics, and has one section for science and technology.
AS_IN_THUCNEWS = {"world": "politics", "science": "technology"}


def sectioned(name: str, part: str) -> list[Sectioned]:
    articles = (replace(item.article, language=_LANGUAGES[name]) for item in load(name, part).articles)
    return [(each, each.section) for each in articles if each.section]


def parts(name: str, validate: bool) -> tuple[list[Sectioned], list[Sectioned]]:
    train = sectioned(name, "train")
    return split(train, 5) if validate else (train, sectioned(name, "test"))


def on_the_list(examples: list[Sectioned], joined: dict[str, str]) -> list[Sectioned]:
    listed = ((each, str(listed_section(own))) for each, own in examples)
    return [(each, joined.get(own, own)) for each, own in listed]


def shares(models: Models, tested: list[Sectioned], joined: dict[str, str]) -> tuple[float, float, float]:
    """The accuracy of the best guess, the share labelled at the set confidence, and the accuracy of those labels."""
    labeller = models.trained.labeller(tested[0][0].language)
    assert labeller is not None
    odds = np.array(
        [labeller.probabilities(words_of(each, models.profiler(each), labeller.length)) for each, _ in tested]
    )
    said = np.array([joined.get(each, each) for each in labeller.sections])[odds.argmax(1)]
    right = said == np.array([own for _, own in on_the_list(tested, joined)])
    sure = odds.max(1) > models.settings.section_confidence
    return right.mean(), sure.mean(), right[sure].mean()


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
    """Each SVM learns from what the shipped model learned from."""
    chinese, held_out = labelled_parts()
    for name, fit, tested, joined in (
        ("Chinese, model-labelled", chinese, held_out, {}),
        ("zh-sections", chinese, parts("zh-sections", validate)[1], AS_IN_THUCNEWS),
        ("en-rss", *parts("en-rss", validate), {}),
    ):
        accuracy, labelled, rightly = shares(models, tested, joined)
        svm = svm_accuracy(on_the_list(fit, joined), on_the_list(tested, joined))
        what = f"shipped; labels {labelled:.1%}, and {rightly:.1%} of those rightly"
        yield [name, what, f"{100 * accuracy:.2f}", f"{100 * svm:.2f}"]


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

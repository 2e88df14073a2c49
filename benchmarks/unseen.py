"""How a matcher does on a feed whose language it never saw: one short training for each language that is left out."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.corpora import DENSE, load, print_table
from benchmarks.dense import figures
from matcher.model import Model
from matcher.text.profiler import Profiler
from matcher.training.labels import Corpus
from matcher.training.streams import slices
from matcher.training.trainer import Recipe, Trainer
from streams.models import Models
from streams.settings import Settings
from streams.training.evaluation import cluster_alone

_MOST = 4500  # articles of each feed; the labelled ones come last


def language_of(corpus: Corpus) -> str:
    return Counter(item.article.language for item in corpus.articles).most_common(1)[0][0]


def latest(name: str) -> Corpus:
    """The end of the train split's last slice."""
    corpus = slices(load(name, "train"))[-1]
    return corpus._replace(articles=corpus.articles[-_MOST:], dense=True)


def rows(names: tuple[str, ...], recipe: Recipe) -> Iterator[list[object]]:
    languages = {name: language_of(latest(name)) for name in DENSE}
    for language in dict.fromkeys(languages[name] for name in names):
        others = [latest(name) for name in DENSE if languages[name] != language]
        matcher = Trainer(Model(), Profiler(), [], recipe, lambda _: None).train(others)
        with tempfile.TemporaryDirectory() as folder:
            Model().copy_into(Path(folder))
            matcher.save(Path(folder), {})
            models = Models(Settings(model=Path(folder)))
            for name in (name for name in names if languages[name] == language):
                yield [name, *figures(load(name, "test"), cluster_alone(models, load(name, "test")))]


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, type=click.Choice(DENSE))
def main(corpora: tuple[str, ...]) -> None:
    print_table(["left out", "event LEA", "story LEA", "purity"], rows(corpora or DENSE, Recipe(epochs=4, rounds=1)))


if __name__ == "__main__":
    main()

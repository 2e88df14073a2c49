"""LEA without singletons and purity on the dense feeds, and B-cubed on the aggregators' own clusters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np

from benchmarks.accuracy import f1
from benchmarks.corpora import AGGREGATED, DENSE, load, print_table
from benchmarks.rivals import Item, embeddings, hdbscan, nearest_centroid, tf_idf
from matcher.article import DAY, LEVELS, Level
from matcher.metrics import lea, purity
from matcher.training.labels import Corpus
from matcher.training.streams import slices
from storage.window import Window
from streams.models import Models
from streams.recluster.job import moves_too_much
from streams.settings import Settings
from streams.training.evaluation import Clusters, cluster_alone, cluster_in_stages


class Peer(NamedTuple):
    name: str
    represent: Callable[[Sequence[Item]], Any]
    cluster: Callable[[Sequence[Item], Any, Any], list[int]]
    settings: list[Any]  # to tune over


_THRESHOLDS, _DEVIATIONS = (0.18, 0.22, 0.26, 0.3, 0.34, 0.38, 0.42), (1.0, 3.0, 10.0, 30.0, 1000.0)
_PEERS = {
    "tfidf": Peer("single-pass TF-IDF", tf_idf, nearest_centroid, list(product(_THRESHOLDS, _DEVIATIONS))),
    "hdbscan": Peer("MiniLM and HDBSCAN", embeddings, hdbscan, list(product((2, 4, 10), (1, 2), ("eom", "leaf")))),
}
ROWS = ("arrival", "recluster", "all", "headlines", *_PEERS)
_RUNS = {"recluster": ("after `recluster`", None), "all": ("after `recluster --all`", Window())}


def _lea(corpus: Corpus, level: Level, found: list[int]) -> float:
    return 100 * lea([item.label(level) for item in corpus.articles], found).f1


def figures(corpus: Corpus, found: Clusters) -> list[float]:
    stories = [item.story for item in corpus.articles]
    return [*(_lea(corpus, level, found[level]) for level in LEVELS), 100 * purity(stories, found["story"])]


def _clustered(corpus: Corpus, peer: Peer, settings: Sequence[Any]) -> list[list[int]]:
    items = [Item(each.title, each.text, (each.published_at or 0) / DAY) for each, *_ in corpus.articles]
    vectors = peer.represent(items)
    return [peer.cluster(items, vectors, setting) for setting in settings]


def peer_row(corpus: Corpus, peer: Peer) -> list[object]:
    """With one setting for each level, chosen on the first slice of the train split."""
    train = slices(load(corpus.name, "train"))[0]
    tried = dict(zip(peer.settings, _clustered(train, peer, peer.settings), strict=True))
    best = [max((_lea(train, level, found), setting) for setting, found in tried.items())[1] for level in LEVELS]
    found = dict(zip(LEVELS, _clustered(corpus, peer, best), strict=True))
    return [corpus.name, peer.name, *figures(corpus, found), "; ".join(map(str, best))]


def event_errors(corpus: Corpus, found: Clusters) -> str:
    """The shares of LEA's losses: each article counts once, split evenly over the others in its cluster."""
    placed = zip(corpus.articles, found["event"], found["story"], strict=True)
    labels = np.array([(each.event, each.story, event, story) for each, event, story in placed if each.event], str)
    gold_event, gold_story, event, story = (column[:, None] == column for column in labels.T)
    kinds = {
        "joined, one story": (event, ~gold_event & gold_story),
        "joined, two stories": (event, ~gold_story),
        "split, within a story": (gold_event, ~event & story),
        "split across stories": (gold_event, ~story),
    }
    lost = {kind: ((own & wrong).sum(1) / (own.sum(1) - 1).clip(min=1)).sum() for kind, (own, wrong) in kinds.items()}
    return "; ".join(f"{kind}: {share / sum(lost.values()):.0%}" for kind, share in lost.items())


def dense_rows(models: Models, corpus: Corpus, rows: tuple[str, ...]) -> Iterator[list[object]]:
    runs = dict(run for row, run in _RUNS.items() if row in rows)
    if runs or "arrival" in rows:
        stages = cluster_in_stages(models, corpus, runs.values())
        for name, (found, run) in zip(["on arrival", *runs], stages, strict=True):
            note = f"moved {run.moved:,} of {run.articles:,}" if run else event_errors(corpus, found)
            if run and moves_too_much(run, models.settings.max_moved_share):
                note = f"**refused without `--force`**: {note}"
            yield [corpus.name, name, *figures(corpus, found), note]
    if "headlines" in rows:
        bare = [item._replace(article=replace(item.article, text="")) for item in corpus.articles if item.article.title]
        corpus_of_headlines = corpus._replace(articles=bare)
        found = cluster_alone(models, corpus_of_headlines)
        yield [corpus.name, "headlines alone", *figures(corpus_of_headlines, found), None]
    yield from (peer_row(corpus, peer) for row, peer in _PEERS.items() if row in rows)


@click.command(help=__doc__)
@click.argument("corpora", nargs=-1, type=click.Choice([*DENSE, *AGGREGATED]))
@click.option("--row", "rows", multiple=True, type=click.Choice(ROWS), default=ROWS, help="Of the dense feeds.")
@click.option("--slice", "part", type=click.IntRange(0), help="This slice of a dense train split, instead of test.")
@click.option("--model", type=click.Path(path_type=Path), help="A model folder.  [default: the shipped model]")
@click.option("--headline-model", type=click.Path(path_type=Path), help="A folder from `train headlines`.")
def main(corpora: tuple[str, ...], rows: tuple[str, ...], part: int | None, **settings: Any) -> None:
    models, corpora = Models(Settings(**settings)), corpora or (*DENSE, *AGGREGATED)
    if names := [name for name in corpora if name in DENSE]:
        loaded = (load(name, "test") if part is None else slices(load(name, "train"))[part] for name in names)
        measured = (row for corpus in loaded for row in dense_rows(models, corpus, rows))
        print_table(["corpus", "clusters", "event LEA", "story LEA", "purity", "note"], measured)
    if names := [name for name in corpora if name in AGGREGATED]:
        scores = ([name, f1(models, load(name, "test"), "story", recluster=True)] for name in names)
        print_table(["corpus", "story B-cubed after `recluster --all`"], scores)


if __name__ == "__main__":
    main()

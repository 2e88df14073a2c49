"""Pairs a second on the CPU and, where there is one, the GPU."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import torch

from benchmarks.corpora import load, print_table
from matcher.scoring.alignment import in_order
from matcher.scoring.graph import build_graphs
from matcher.scoring.loading import load_scorer
from matcher.scoring.scorer import Scorer
from streams.models import Models
from streams.settings import Settings


def best_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def rows() -> Iterator[list[object]]:
    models = Models(Settings())
    vectoriser, matcher = models.vectoriser("zh"), models.trained.matcher
    documents = [vectoriser(models.profiler(item.article), None) for item in load("zh-feed").articles[:2048]]
    pairs = [in_order(document, documents[at - back]) for at, document in enumerate(documents) for back in range(1, 9)]

    def build() -> None:
        for at in range(0, len(pairs), Scorer.chunk):
            build_graphs(pairs[at : at + Scorer.chunk])

    yield ["building the graphs alone (CPU)", round(len(pairs) / best_seconds(build))]
    for device in ("cpu", "cuda"):
        if device == "cuda" and not torch.cuda.is_available():
            yield ["graphs and network on cuda", "no GPU"]
            continue
        scorer = load_scorer(matcher.variant, matcher.weights, device)
        yield [f"graphs and network on {device}", round(len(pairs) / best_seconds(partial(scorer, pairs)))]


if __name__ == "__main__":
    print_table(["zh-feed", "pairs a second"], rows())

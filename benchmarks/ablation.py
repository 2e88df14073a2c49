"""The paper's comparison on our data: every scorer is trained on the same hard pairs, with three seeds."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from statistics import mean, stdev

import click
import numpy as np
import torch
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from benchmarks.corpora import DENSE, load, print_table
from benchmarks.unseen import language_of, latest
from matcher.arrays import Array
from matcher.article import LEVELS
from matcher.metrics import Agreement
from matcher.model import Model
from matcher.neural.gcn import TorchScorer
from matcher.neural.training import Example, PairSet, train_pairs
from matcher.scoring.alignment import Pairs, in_order
from matcher.scoring.graph import build_graphs
from matcher.scoring.overall import OVERALL, Similarities
from matcher.scoring.variant import Variant
from matcher.text.document import COUNT, IDF, Document
from matcher.text.profiler import Profiler
from matcher.training.trainer import Recipe, Trainer

SEEDS, EPOCHS = 3, 5
PAIRS_PER_CORPUS = {"fit": 10_000, "validation": 1500, "test": 5000}
Predict = Callable[[Pairs], Array]  # a row per pair: same event? same story?
Features = Callable[[Pairs], Array]


@cache
def hard_pairs(part: str) -> list[Example]:
    """What retrieval offers in each dense feed."""
    trainer, examples = Trainer(Model(), Profiler(), [], Recipe(), lambda _: None), []
    for name in DENSE:
        corpus = load(name, "test") if part == "test" else latest(name).split()[part == "validation"]
        stream = trainer.maker(language_of(corpus)).plain(corpus._replace(dense=True))
        found = [(*in_order(a, b), target) for a, b, target in trainer.examples([corpus], [stream])[name]]
        examples += random.Random(0).sample(found, min(len(found), PAIRS_PER_CORPUS[part]))
    # Two stories are two events as well, which training leaves to follow by itself.
    return [(a, b, (event if story else 0, story)) for a, b, (event, story) in examples]


def split(part: str) -> tuple[Pairs, Array]:
    return [(a, b) for a, b, _ in hard_pairs(part)], np.array([target for _, _, target in hard_pairs(part)])


@cache
def pair_set(part: str, communities: bool) -> PairSet:
    return PairSet(hard_pairs(part), [1.0] * len(hard_pairs(part)), communities)


def network(variant: Variant, seed: int) -> Predict:
    fit, validation = (pair_set(part, variant.communities) for part in ("fit", "validation"))
    cpu = torch.device("cpu")
    scorer = TorchScorer(
        train_pairs(variant, fit, validation, epochs=EPOCHS, seed=seed, device=cpu, report=lambda _: None)
    )
    return lambda pairs: scorer(pairs)[:, 1:] > 0


def classifier(features: Features, make: Callable[[], LogisticRegression]) -> Predict:
    """One per level."""
    pairs, targets = split("fit")
    rows = features(pairs)
    fitted = [make().fit(rows[~np.isnan(column)], column[~np.isnan(column)]) for column in targets.T]

    def predict(pairs: Pairs) -> Array:
        rows = features(pairs)
        return np.stack([model.predict(rows) > 0.5 for model in fitted], 1)

    return predict


def bm25(pairs: Pairs) -> Array:
    """Each article as the query against the other, over its score against itself."""

    def score(query: Document, document: Document, usual: float) -> float:
        _, _, shared = np.intersect1d(query.terms, document.terms, assume_unique=True, return_indices=True)
        counts, damping = document.stats[shared, COUNT], 1.5 * (0.25 + 0.75 * len(document.tokens) / usual)
        return float((document.stats[shared, IDF] * counts / (counts + damping)).sum()) + 1e-9

    rows = []
    for a, b in pairs:
        usual = max(len(a.tokens) + len(b.tokens), 1) / 2
        rows.append([score(a, b, usual) / score(a, a, usual) + score(b, a, usual) / score(b, b, usual)])
    return np.array(rows)


def lda(seed: int) -> Features:
    """The cosine of two mixtures of 100 topics."""
    documents = list(dict.fromkeys(document for pair in split("fit")[0] for document in pair))
    documents = random.Random(seed).sample(documents, min(len(documents), 5000))
    terms, frequencies = np.unique(np.concatenate([each.terms for each in documents]), return_counts=True)
    terms = terms[frequencies >= 5]

    def counts(some: Sequence[Document]) -> sparse.csr_array:
        hashes = np.concatenate([each.terms for each in some])
        columns = np.searchsorted(terms, hashes).clip(max=len(terms) - 1)
        values = np.concatenate([each.stats[:, COUNT] for each in some]) * (terms[columns] == hashes)
        starts = np.cumsum([0, *(len(each.terms) for each in some)])
        return sparse.csr_array((values, columns, starts), (len(some), len(terms)))

    model = LatentDirichletAllocation(100, max_iter=4, max_doc_update_iter=25, random_state=seed).fit(counts(documents))

    def features(pairs: Pairs) -> Array:
        rows = {each: at for at, each in enumerate(dict.fromkeys(document for pair in pairs for document in pair))}
        topics = model.transform(counts(list(rows)))
        topics /= np.linalg.norm(topics, axis=1, keepdims=True)
        return np.array([[topics[rows[a]] @ topics[rows[b]]] for a, b in pairs])

    return features


def overall(pairs: Pairs) -> Array:
    return np.concatenate([build_graphs(pairs[at : at + 512]).overall for at in range(0, len(pairs), 512)])


_THRESHOLD = partial(LogisticRegression, C=100)
SCORERS: dict[str, Callable[[int], Predict]] = {
    "BM25": lambda _: classifier(bm25, _THRESHOLD),
    "LDA": lambda seed: classifier(lda(seed), _THRESHOLD),
    "SimNet": lambda seed: classifier(
        lambda pairs: 10 * overall(pairs)[:, [getattr(OVERALL, name) for name in Similarities._fields]],
        partial(MLPClassifier, (32,), max_iter=500, random_state=seed),
    ),
    "Boosted trees, whole-article features": lambda seed: classifier(
        overall, partial(HistGradientBoostingClassifier, max_features=0.5, random_state=seed)
    ),
    "Network, whole-article features": partial(network, Variant(sim=False)),
    "CIG-Sim, no GCN": partial(network, Variant(layers=0, overall=False)),
    "Sim-GCN": partial(network, Variant(overall=False)),
    "Sim-GCN, communities": partial(network, Variant(communities=True, overall=False)),
    "Siam-GCN, convolution": partial(network, Variant(sim=False, siam="convolution", overall=False)),
    "Siam-GCN, DCNN": partial(network, Variant(sim=False, siam="dcnn", overall=False)),
    "Sim and Siam": partial(network, Variant(siam="convolution", overall=False)),
    "CIG-Sim, no GCN, whole-article features": partial(network, Variant(layers=0)),
    "Sim-GCN, whole-article features": partial(network, Variant()),
    "Sim and Siam, whole-article features": partial(network, Variant(siam="convolution")),
}


def measure(predict: Predict, part: str) -> list[float]:
    """Accuracy and F1 for events, the same for stories, and pairs a second."""
    pairs, targets = split(part)
    started = time.process_time()
    said = predict(pairs)
    rate, figures = len(pairs) / (time.process_time() - started), []
    for truth, decision in zip(targets.T, said.T, strict=True):
        known = list(zip((truth[~np.isnan(truth)] == 1).tolist(), decision[~np.isnan(truth)].tolist(), strict=True))
        figures += [100 * mean(a == b for a, b in known), 100 * Agreement.of_verdicts(known).f1]
    return [*figures, rate]


def rows(names: Sequence[str]) -> Iterator[list[object]]:
    for name in names:
        runs = []
        for seed in range(SEEDS):
            predict = SCORERS[name](seed)
            runs.append([mean(measure(predict, "validation")[1:4:2]), *measure(predict, "test")])
        *figures, rates = zip(*runs, strict=True)
        yield [name, *(f"{mean(each):.1f} ± {stdev(each):.1f}" for each in figures), f"{round(mean(rates), -2):,.0f}"]


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(SCORERS)))
def main(names: tuple[str, ...]) -> None:
    torch.set_num_threads(1)
    print(", ".join(f"{len(hard_pairs(part)):,} {part} pairs" for part in PAIRS_PER_CORPUS))
    figures = [f"{level} {figure}" for level in LEVELS for figure in ("accuracy", "F1")]
    print_table(["scorer", "validation F1", *figures, "pairs a second"], rows(names or list(SCORERS)))


if __name__ == "__main__":
    main()

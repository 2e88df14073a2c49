"""The same work on the CPU and on a GPU: whether the clusters agree, and how long each part takes.

The exit status is 1 if there is no GPU, or if the clusters differ by more than rounding can explain.
"""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from benchmarks import volume
from benchmarks.corpora import load, path_of, print_table
from benchmarks.running import NEWSLOOM, timed
from matcher.article import LEVELS
from matcher.errors import NewsloomError
from matcher.metrics import b_cubed
from matcher.neural.devices import choose_device
from matcher.neural.encoder import Encoder
from matcher.scoring.alignment import in_order
from matcher.scoring.graph import build_graphs
from matcher.scoring.loading import load_scorer
from matcher.scoring.scorer import Scorer
from newsloom import Newsloom
from streams.models import Models
from streams.settings import RECOMMENDED_ENCODER, Settings

_LEAST_AGREEMENT = 0.99  # B-cubed F1; a score that is rounded the other way can move an article, and others after it
_SCORED, _ENCODED = 2048, 512  # articles
Row = list[object]


def best_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def pair_network(devices: list[str], count: int) -> Iterator[Row]:
    models = Models(Settings())
    vectoriser, matcher = models.vectoriser("zh"), models.trained.matcher
    documents = [vectoriser(models.profiler(item.article), None) for item in load("zh-feed").articles[:count]]
    pairs = [in_order(document, documents[at - back]) for at, document in enumerate(documents) for back in range(1, 9)]

    def build() -> None:
        for at in range(0, len(pairs), Scorer.chunk):
            build_graphs(pairs[at : at + Scorer.chunk])

    scorers = (load_scorer(matcher.variant, matcher.weights, device) for device in devices)
    yield ["pairs a second", *(len(pairs) / best_seconds(partial(scorer, pairs)) for scorer in scorers)]
    yield ["of that, building the graphs alone", len(pairs) / best_seconds(build), None]


def encoding(devices: list[str], count: int, name: str) -> Row:
    texts = [f"{item.article.title} {item.article.text}" for item in load("zh-feed").articles[:count]]
    seconds = (best_seconds(partial(Encoder(name, device).encode, texts)) for device in devices)
    return ["articles encoded a second", *(len(texts) / each for each in seconds)]


def training(devices: list[str], folder: Path) -> Row:
    command = *NEWSLOOM, "train", "matcher", path_of("en-lookalikes", "train"), "--epochs", 2, "--rounds", 1
    runs = (timed(*command, "--device", device, "--out", folder / f"model {at}") for at, device in enumerate(devices))
    return ["seconds to train a small matcher", *(seconds for seconds, _ in runs)]


def ingestion(devices: list[str], count: int | None, folder: Path) -> tuple[Row, list[float]]:
    """Also gives how far the events agree, and the stories."""
    records = [item.article.record for item in load("zh-feed").articles[:count]]
    file, rates, exports = volume.write(folder / "feed.jsonl", records), [], []
    timed(*NEWSLOOM, "demo", "--db", folder / "demo.db")  # the first run fills the caches
    for at, device in enumerate(devices):
        rates.append(
            len(records) / timed(*NEWSLOOM, "ingest", file, "--device", device, "--db", folder / f"{at}.db")[0]
        )
        with Newsloom(folder / f"{at}.db") as loom:
            exports.append(list(loom.export()))
    labels = ([[record[f"{level}_id"] for record in own] for own in exports] for level in LEVELS)
    return ["articles ingested a second", *rates], [b_cubed(first, second).f1 for first, second in labels]


@click.command(help=__doc__)
@click.option("--device", type=click.Choice(["cuda", "cpu"]), default="cuda", help="What to compare the CPU with.")
@click.option("--encoder", default=RECOMMENDED_ENCODER, show_default=True, help="Its name on a hub, or its folder.")
@click.option("--articles", "count", type=int, help="How many of zh-feed's to take.  [default: all]")
def main(device: str, encoder: str, count: int | None) -> None:
    devices = ["cpu", device]
    with tempfile.TemporaryDirectory() as name:
        try:
            choose_device(device)
            encoded = encoding(devices, min(count or _ENCODED, _ENCODED), encoder)
        except NewsloomError as error:
            raise click.ClickException(str(error)) from None
        ingested, agreement = ingestion(devices, count, Path(name))
        scored = pair_network(devices, min(count or _SCORED, _SCORED))
        print_table(["zh-feed", *devices], [ingested, *scored, encoded, training(devices, Path(name))])
    print("\nB-cubed F1 between the devices: {:.1%} for events, {:.1%} for stories".format(*agreement))
    if min(agreement) < _LEAST_AGREEMENT:
        raise click.ClickException("the two devices give different clusters")


if __name__ == "__main__":
    main()

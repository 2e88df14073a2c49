"""Articles a second, whole process, beside the yardstick and what users would pick instead; and each stage's time."""

import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import click

from benchmarks.corpora import load, path_of, print_table
from benchmarks.live import Setup, throughput
from benchmarks.running import NEWSLOOM, timed
from benchmarks.servers import LocalServer
from storage.database import Database
from streams.ingest.loop import ingest
from streams.models import Models
from streams.settings import Settings
from streams.transaction import Writer

# What each is called, and how many of a feed's first articles it gets where all would take too long.
_OTHERS = {
    "tagging": ("tokenising and tagging alone", None),
    "tfidf": ("single-pass TF-IDF", None),
    "minilm": ("MiniLM and nearest centroid", 2400),
    "textclust": ("river's TextClust", 1000),
}
_STAGED_ARTICLES = 3072


def yardstick(feed: str) -> float | None:
    """Articles a second through `jieba.analyse.textrank`: warm, in one process, on every tenth article."""
    if not feed.startswith("zh"):
        return None
    texts = [f"{item.article.title}\n{item.article.text}" for item in load(feed).articles[::10]]
    with ProcessPoolExecutor(1, get_context("spawn")) as process:  # this one's heap would slow its garbage collection
        return process.submit(_textrank_rate, texts).result()


def _textrank_rate(texts: list[str]) -> float:
    import jieba.analyse

    jieba.analyse.textrank(texts[0])
    started = time.perf_counter()
    for text in texts:
        jieba.analyse.textrank(text)
    return len(texts) / (time.perf_counter() - started)


def rows(feeds: tuple[str, ...], folder: Path, rivals: bool) -> Iterator[list[object]]:
    counts = {feed: len(load(feed).articles) for feed in feeds}

    def row(name: str, runs: list[tuple[int, float, float]]) -> list[object]:
        return [name, *(cell for run in runs for cell in (run[0] / run[1], round(run[2])))]

    def ingested(feed: str, db: object) -> tuple[int, float, float]:
        return counts[feed], *timed(*NEWSLOOM, "ingest", path_of(feed), "--db", db)

    def other(name: str, feed: str) -> tuple[int, float, float]:
        count = min(counts[feed], _OTHERS[name][1] or counts[feed])
        command = sys.executable, "-m", "benchmarks.rivals", name, path_of(feed), count
        return count, *timed(*command)

    yield ["`jieba.analyse.textrank` alone", *(cell for feed in feeds for cell in (yardstick(feed), None))]
    yield row("newsloom into SQLite", [ingested(feed, folder / f"{feed}.db") for feed in feeds])
    with LocalServer("postgres") as postgres:
        yield row("newsloom into Postgres", [ingested(feed, postgres.new_database(feed[:2])) for feed in feeds])
        with LocalServer("kafka") as kafka:
            rates = (throughput(Setup(postgres, kafka), feed) for feed in feeds)
            yield ["newsloom through Kafka, one worker", *(cell for rate in rates for cell in (rate, None))]
    for name, (called, _) in _OTHERS.items() if rivals else ():
        yield row(called, [other(name, feed) for feed in feeds])


def stages(feed: str, db: Path) -> dict[str, float]:
    """Milliseconds an article, in one process that has already started."""
    writer = Writer(Database(db), Models(Settings()))
    articles = [item.article for item in load(feed).articles[:_STAGED_ARTICLES]]
    ingest(writer, articles[:256])
    writer.stopwatch.seconds.clear()
    ingest(writer, articles[256:])
    return {stage: 1000 * seconds / len(articles[256:]) for stage, seconds in writer.stopwatch.seconds.items()}


@click.command(help=__doc__)
@click.argument("feeds", nargs=-1)
@click.option("--rivals/--no-rivals", default=True, help="They take most of the time.")
def main(feeds: tuple[str, ...], rivals: bool) -> None:
    feeds = feeds or ("zh-feed", "en-feed")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timed(*NEWSLOOM, "demo", "--db", folder / "demo.db")  # the first run fills the caches
        print_table(
            ["", *(each for feed in feeds for each in (f"{feed}, a second", "peak MB"))], rows(feeds, folder, rivals)
        )
        for feed in feeds:
            text = sum(len(f"{item.article.title}{item.article.text}".encode()) for item in load(feed).articles)
            print(f"\n{feed} in SQLite: {(folder / f'{feed}.db').stat().st_size / text:.1f} times the raw text")
            print(f"`newsloom stories`: {timed(*NEWSLOOM, 'stories', '--db', folder / f'{feed}.db')[0]:.2f} s")
        costs = {feed: stages(feed, folder / f"stages of {feed}.db") for feed in feeds}
    table = ([feed, *(f"{each:.2f}" for each in costs[feed].values())] for feed in feeds)
    print_table(["ms an article", *costs[feeds[0]]], table)


if __name__ == "__main__":
    main()

"""Articles a second, whole process, beside the yardstick and what users would pick instead; and each stage's time."""

import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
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
_Run = tuple[float | None, int | None]  # articles a second, and peak megabytes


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


def _own_rates(feed: str, db: Path, postgres: LocalServer, kafka: LocalServer) -> dict[str, _Run]:
    """Both databases start with no schema."""

    def ingested(into: object) -> _Run:
        seconds, megabytes = timed(*NEWSLOOM, "ingest", path_of(feed), "--db", into)
        return len(load(feed).articles) / seconds, round(megabytes)

    db.unlink(missing_ok=True)
    return {
        "`jieba.analyse.textrank` alone": (yardstick(feed), None),
        "newsloom into SQLite": ingested(db),
        "newsloom into Postgres": ingested(postgres.new_database(f"b{uuid.uuid4().hex[:8]}")),
        "newsloom through Kafka, one worker": (throughput(Setup(postgres, kafka), feed), None),
    }


def _rival(name: str, feed: str) -> _Run:
    count = len(load(feed).articles[: _OTHERS[name][1]])
    seconds, megabytes = timed(sys.executable, "-m", "benchmarks.rivals", name, path_of(feed), count)
    return count / seconds, round(megabytes)


def rows(feeds: tuple[str, ...], folder: Path, rivals: bool) -> Iterator[list[object]]:
    """newsloom's and the yardstick's are the median of three turns, since a host's speed drifts."""
    with LocalServer("postgres") as postgres, LocalServer("kafka") as kafka:
        turns = [[_own_rates(feed, folder / f"{feed}.db", postgres, kafka) for _ in range(3)] for feed in feeds]
    for name in turns[0][0]:
        medians = (sorted((turn[name] for turn in own), key=lambda run: run[0] or 0)[1] for own in turns)
        yield [name, *chain(*medians)]
    for name, (called, _) in _OTHERS.items() if rivals else ():
        yield [called, *chain(*(_rival(name, feed) for feed in feeds))]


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

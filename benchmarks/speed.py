"""Articles a second, whole process, beside the yardstick; and the time of each stage."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.corpora import load, path_of, print_table
from benchmarks.servers import LocalServer
from storage.database import Database
from streams.ingestion import ingest
from streams.pipeline.engine import Engine
from streams.pipeline.pipeline import Pipeline
from streams.pipeline.session import Writer
from streams.settings import Settings

NEWSLOOM = [sys.executable, "-m", "newsloom"]
_EACH_TEXT = """
import json, lzma, sys, {module}
for line in lzma.open(sys.argv[1], "rt", encoding="utf-8", newline="\\n"):
    record = json.loads(line)
    {function}(record["title"] + "\\n" + record["text"])
"""


def timed(*command: object) -> tuple[float, float]:
    """Seconds, and the peak resident megabytes of the largest process."""
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise click.ClickException(f"failed: {command}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def rows(feed: str, folder: Path, postgres: LocalServer) -> Iterator[list[object]]:
    file, count = path_of(feed), len(load(feed).articles)
    runs: dict[str, list[object]] = {}
    if feed.startswith("zh"):
        for module, function in (("jieba.analyse", "jieba.analyse.textrank"), ("rjieba", "rjieba.tag")):
            runs[f"`{function}` alone"] = [
                sys.executable,
                "-c",
                _EACH_TEXT.format(module=module, function=function),
                file,
            ]
    runs["newsloom into SQLite"] = [*NEWSLOOM, "ingest", file, "--db", folder / f"{feed}.db"]
    runs["newsloom into Postgres"] = [*NEWSLOOM, "ingest", file, "--db", postgres.new_database(feed.replace("-", "_"))]
    first = None
    for name, command in runs.items():
        seconds, megabytes = timed(*command)
        first = first or seconds
        yield [name, count / seconds, first / seconds, round(megabytes)]


def stages(feed: str, db: str | Path) -> dict[str, float]:
    """Milliseconds an article, in one process that has already started."""
    pipeline = Pipeline(Writer(Database(db), Engine(Settings())))
    articles = [item.article for item in load(feed).articles]
    ingest(pipeline, articles[:256])
    pipeline.seconds.clear()
    ingest(pipeline, articles[256:])
    return {stage: 1000 * seconds / len(articles[256:]) for stage, seconds in pipeline.seconds.items()}


@click.command(help=__doc__)
@click.argument("feeds", nargs=-1)
def main(feeds: tuple[str, ...]) -> None:
    feeds = feeds or ("zh-feed",)
    with tempfile.TemporaryDirectory() as name, LocalServer("postgres") as postgres:
        folder = Path(name)
        timed(*NEWSLOOM, "demo", "--db", folder / "demo.db")  # the first run ever compiles the kernels
        for feed in feeds:
            print_table([feed, "articles a second", "times the first row", "peak MB"], rows(feed, folder, postgres))
            text = sum(len(f"{item.article.title}{item.article.text}".encode()) for item in load(feed).articles)
            print(f"\nSQLite file: {(folder / f'{feed}.db').stat().st_size / text:.1f} times the raw text")
            print(f"`newsloom stories`: {timed(*NEWSLOOM, 'stories', '--db', folder / f'{feed}.db')[0]:.2f} s")
        costs = {feed: stages(feed, postgres.new_database(f"stages_{at}")) for at, feed in enumerate(feeds)}
    table = ([stage, *(f"{costs[feed][stage]:.2f}" for feed in feeds)] for stage in costs[feeds[0]])
    print_table(["ms an article, into Postgres", *feeds], table)


if __name__ == "__main__":
    main()

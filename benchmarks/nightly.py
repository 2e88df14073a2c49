"""The nightly job's time beside ingestion's, and how long it holds up a live writer."""

import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.corpora import load, path_of, print_table
from benchmarks.running import NEWSLOOM, timed
from benchmarks.servers import LocalServer
from newsloom import Newsloom


def longest_wait(feed: str, db: str) -> float:
    """Of a writer that stores one article after another while a run with other settings moves much."""
    records = (item.article.record for item in load(feed).articles)
    fresh = (record | {"id": f"live {at}"} for at, record in enumerate(records))
    command = [*NEWSLOOM, "recluster", "--all", "--force", "--story-breadth", "-1", "--event-breadth", "-1", "--db", db]
    waits = []
    with Newsloom(db) as loom:
        loom.ingest(next(fresh))
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as job:
            while job.poll() is None:
                started = time.perf_counter()
                loom.ingest(next(fresh))
                waits.append(time.perf_counter() - started)
                time.sleep(0.05)
    if job.returncode:
        raise click.ClickException(f"failed: {command}")
    return max(waits)


def rows(feeds: tuple[str, ...], folder: Path, postgres: LocalServer) -> Iterator[list[object]]:
    for feed in feeds:
        for name, db in (
            ("SQLite", str(folder / f"{feed}.db")),
            ("Postgres", postgres.new_database(feed.replace("-", "_"))),
        ):
            ingesting, _ = timed(*NEWSLOOM, "ingest", path_of(feed), "--db", db)
            reclustering, megabytes = timed(*NEWSLOOM, "recluster", "--all", "--db", db)
            share, wait = f"{reclustering / ingesting:.0%}", f"{longest_wait(feed, db):.2f}"
            yield [f"{feed}, {name}", ingesting, reclustering, share, round(megabytes), wait]


@click.command(help=__doc__)
@click.argument("feeds", nargs=-1)
def main(feeds: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as name, LocalServer("postgres") as postgres:
        for command in (["demo"], ["recluster", "--all"]):  # the first run ever compiles the kernels
            timed(*NEWSLOOM, *command, "--db", Path(name) / "demo.db")
        headings = ["", "ingest, s", "`recluster --all`, s", "share", "peak MB", "longest wait of a writer, s"]
        print_table(headings, rows(feeds or ("zh-feed", "en-feed"), Path(name), postgres))


if __name__ == "__main__":
    main()

"""The nightly job's time beside ingestion's, and how long it holds up a live writer.

With --window, its time and memory on Chinese windows in Postgres instead, which are filled as in `benchmarks.window`.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.corpora import load, path_of, print_table
from benchmarks.running import NEWSLOOM, timed
from benchmarks.servers import LocalServer
from benchmarks.window import fill
from newsloom import Newsloom
from streams.recluster.parts import MOST_IN_A_PART

_IN_PARTS_OF = (
    "import runpy, streams.recluster.parts as parts; parts.MOST_IN_A_PART = {}; "
    "runpy.run_module('newsloom', run_name='__main__')"
)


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


def in_parts(db: str, part: int, flag: str) -> list[object]:
    """Seconds, CPU seconds without Postgres's, and peak megabytes."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    seconds, peak = timed(sys.executable, "-c", _IN_PARTS_OF.format(part), "recluster", flag, "--db", db)
    return [seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, round(peak)]


def window_rows(counts: tuple[int, ...], sizes: tuple[int, ...], postgres: LocalServer) -> Iterator[list[object]]:
    """Every article starts alone, so far more move than on a real night. The dry runs show the rest of the cost."""
    for count in counts:
        fill(db := postgres.new_database(f"window_{count}"), "zh", count)
        for part, flag in [*((size, "--dry-run") for size in sizes), (sizes[0], "--force")]:
            yield [count, part, flag, *in_parts(db, part, flag)]


@click.command(help=__doc__)
@click.argument("feeds", nargs=-1)
@click.option("--window", "counts", type=int, multiple=True, help="How many articles; may be repeated.")
@click.option("--part", "sizes", default=[MOST_IN_A_PART], multiple=True, help="The most in a part; may be repeated.")
def main(feeds: tuple[str, ...], counts: tuple[int, ...], sizes: tuple[int, ...]) -> None:
    with tempfile.TemporaryDirectory() as name, LocalServer("postgres") as postgres:
        for command in (["demo"], ["recluster", "--all"]):  # the first run ever compiles the kernels
            timed(*NEWSLOOM, *command, "--db", Path(name) / "demo.db")
        if counts:
            headings = ["articles", "in parts of", "", "seconds", "CPU seconds", "peak MB"]
            print_table(headings, window_rows(counts, sizes, postgres))
            return
        headings = ["", "ingest, s", "`recluster --all`, s", "share", "peak MB", "longest wait of a writer, s"]
        print_table(headings, rows(feeds or ("zh-feed", "en-feed"), Path(name), postgres))


if __name__ == "__main__":
    main()

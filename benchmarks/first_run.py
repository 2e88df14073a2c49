"""Seconds that `newsloom ingest` takes on the sample, in both languages, from empty caches and from full ones."""

import tempfile
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import click

from benchmarks.corpora import print_table
from benchmarks.running import NEWSLOOM, timed

_RUNS = (
    ("the first, after an install", "installed", ()),
    ("the second", "installed", ()),
    ("the first, on a CPU that the install did not compile for", "elsewhere", ("NUMBA_CPU_NAME=generic",)),
)


def rows(folder: Path) -> Iterator[list[object]]:
    for number, (name, cache, settings) in enumerate(_RUNS):
        caches = (f"{each}={folder / cache}" for each in ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME"))
        ingest = *NEWSLOOM, "ingest", files("newsloom") / "sample.jsonl", "--db", folder / f"{number}.db"
        yield [name, timed("env", *caches, *settings, *ingest)[0]]


@click.command(help=__doc__)
def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table(["ingest", "seconds"], rows(Path(folder)))


if __name__ == "__main__":
    main()

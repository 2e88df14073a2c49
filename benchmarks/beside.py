"""A whole `ingest` into SQLite, turn about with that of another checkout, such as the last release's."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import click

from benchmarks.corpora import load, path_of, print_table
from benchmarks.running import timed


def rows(other: Path, feeds: tuple[str, ...], turns: int, folder: Path) -> Iterator[list[object]]:
    def seconds(checkout: Path, *arguments: object) -> float:
        for file in folder.iterdir():
            file.unlink()
        command = "env", f"PYTHONPATH={checkout}", sys.executable, "-P", "-m", "newsloom"
        return timed(*command, *arguments, "--db", folder / "news.db")[0]

    checkouts = other.resolve(), Path(__file__).parent.parent
    for checkout in checkouts:
        seconds(checkout, "demo")  # the first run fills the caches
    for feed in feeds:
        name, _, split = feed.partition("/")
        count, file = len(load(name, split or "all").articles), path_of(name, split or "all")
        rates = [[count / seconds(checkout, "ingest", file) for checkout in checkouts] for _ in range(turns)]
        ratios = [own / others for others, own in rates]
        each = ", ".join(f"{ratio:.2f}" for ratio in ratios)
        yield [feed, *map(median, zip(*rates, strict=True)), f"{median(ratios):.2f}", each]


@click.command(help=__doc__)
@click.argument("other", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("feeds", nargs=-1)
@click.option("--turns", default=3, show_default=True)
def main(other: Path, feeds: tuple[str, ...], turns: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        headings = ["articles a second", "the other", "this", "ratio", "in each turn"]
        print_table(headings, rows(other, feeds or ("zh-feed", "en-dense/test"), turns, Path(folder)))


if __name__ == "__main__":
    main()

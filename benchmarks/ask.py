"""How often `ask` has the right story among its first three, for the model-written questions in questions.csv."""

import csv
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import click

from benchmarks.corpora import print_table
from benchmarks.links import PAIRS, articles_of
from newsloom import Newsloom

# Each corpus is asked in a database that holds another language too.
_DATABASES = {"en-dense": "en-zh", "zh-dense": "en-zh", "pl-dense": "en-pl", "fr-dense": "fr-ru", "ru-dense": "fr-ru"}


def questions(corpus: str, split: str) -> list[dict[str, str]]:
    with Path(__file__).with_name("questions.csv").open(encoding="utf-8") as file:
        return [row for row in csv.DictReader(file) if (row["corpus"], row["split"]) == (corpus, split)]


def outcomes(loom: Newsloom, asked: list[dict[str, str]]) -> Iterator[tuple[bool, bool, bool, float]]:
    """Whether the right story is first, whether it is in the first three, whether its home is, and the CPU seconds.

    A found story is right if more than half of its labelled articles are of the labelled story, or if it is that
    story's home: the found story that holds the most of it.
    """
    labels: dict[int, Counter[str]] = defaultdict(Counter)
    for row in loom.export():
        if row.get("story"):
            labels[row["story_id"]][row["story"]] += 1
    for each in asked:
        held = {story: own[each["story"]] for story, own in labels.items() if own[each["story"]]}
        homes = {story for story, count in held.items() if count == max(held.values())}
        right = homes | {story for story, count in held.items() if 2 * count > labels[story].total()}
        started = time.process_time()
        found = [answer.story.id for answer in loom.ask(each["question"], limit=3)]
        seconds = time.process_time() - started
        yield not right.isdisjoint(found[:1]), not right.isdisjoint(found), not homes.isdisjoint(found), seconds


def rows(folder: Path, encoder: str) -> Iterator[list[object]]:
    found = {}
    for corpus, name in _DATABASES.items():
        is_new = not (path := folder / f"{name}.db").exists()
        with Newsloom(path, encoder=encoder) as loom:
            if is_new:
                loom.ingest(each.record for each in articles_of(PAIRS[name]))
            found[corpus] = list(outcomes(loom, questions(corpus, "test")))
    found["all"] = [each for own in found.values() for each in own]
    for corpus, own in found.items():
        *hits, seconds = zip(*own, strict=True)
        yield [corpus, len(own), *map(sum, hits), round(1000 * median(seconds))]


@click.command(help=__doc__)
@click.option("--encoder", metavar="NAME_OR_FOLDER", default="", help="For the databases that it makes.")
@click.option("--keep", type=click.Path(file_okay=False, exists=True, path_type=Path), help="For the databases.")
def main(encoder: str, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        headings = ["test split", "questions", "right first", "right in three", "home in three", "median CPU ms"]
        print_table(headings, rows(keep or Path(folder), encoder))


if __name__ == "__main__":
    main()

"""The link score on the dense feeds of the same days and on wiki-blurbs, and what entities and links cost ingestion."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

import click

from benchmarks.corpora import BILINGUAL, load, print_table
from matcher.article import Article
from matcher.links import GLOSSED, TARGET
from matcher.text.profile import Profile
from newsloom import Newsloom
from storage.database import Database
from streams.change_log import Follower
from streams.ingest.loop import ingest
from streams.links.training import affairs
from streams.models import Models
from streams.settings import Settings
from streams.transaction import Writer

PAIRS = {"en-zh": BILINGUAL, "en-pl": ("en-dense", "pl-dense"), "fr-ru": ("fr-dense", "ru-dense")}
_RUNS = PAIRS | {"wiki-blurbs": ("wiki-blurbs",)}
_FEEDS = (GLOSSED, TARGET, "both")


def articles_of(corpora: Sequence[str]) -> list[Article]:
    articles = (item.article for name in corpora for item in load(name, "test").articles)
    return sorted(articles, key=lambda each: each.published_at or 0)


def link_score(loom: Newsloom, least_articles: int = 2) -> tuple[int, int, float, float, float]:
    """The numbers of affairs and of linked pairs of homes, then precision, recall and F1 in percent.

    A labelled story's home is the found story that holds most of it. An affair counts once for each pair of languages.
    """
    exported = [row for row in loom.export() if row.get("story")]
    partners = {row["story_id"]: row["linked_story_ids"] for row in exported}
    known = affairs(exported, {each: loom.story(each).language for each in partners}.__getitem__, least_articles)
    by_world = defaultdict(list)
    for each in known:
        by_world[each.world].append(each)
    by_world.pop(None, None)
    true = [
        frozenset((a.found, b.found))
        for own in by_world.values()
        for a, b in combinations(own, 2)
        if a.language != b.language
    ]
    homes = {each.found for each in known}
    linked = {frozenset((home, other)) for home in homes for other in partners[home] if other in homes}
    precision, recall = len(linked.intersection(true)) / max(len(linked), 1), mean(each in linked for each in true)
    return len(true), len(linked), 100 * precision, 100 * recall, 200 * precision * recall / (precision + recall or 1)


def score_rows(names: Sequence[str], folder: Path, settings: dict[str, Any]) -> Iterator[list[object]]:
    scores = {}
    for name in names:
        with Newsloom(folder / f"{name}.db", **settings) as loom:
            loom.ingest(each.record for each in articles_of(_RUNS[name]))
            scores[name] = link_score(loom, 2 if name in PAIRS else 1)
        yield [name, *scores[name]]
    if scores.keys() >= PAIRS.keys():
        yield ["mean of the pairs", None, None, *map(mean, zip(*(scores[name][2:] for name in PAIRS), strict=True))]


class _WithoutNames(Models):
    def read(self, article: Article) -> tuple[Profile, str]:
        return self.profiler(article), ""


def _cpu_seconds(articles: Sequence[Article], model: Path | None) -> list[float]:
    """Without entities and links, and with. The two take each batch in turn, so that a busy machine slows both."""
    seconds, settings = [0.0, 0.0], Settings(model=model)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        databases = [stack.enter_context(closing(Database(Path(folder, name)))) for name in ("without", "with")]
        writers = Writer(databases[0], _WithoutNames(settings)), Writer(databases[1], Models(settings))
        for number, start in enumerate(range(0, len(articles), settings.batch_size)):
            for side in (0, 1) if number % 2 else (1, 0):
                seconds[side] -= time.process_time()
                ingest(writers[side], articles[start : start + settings.batch_size])
                seconds[side] += time.process_time()
        seconds[1] -= time.process_time()
        Follower(databases[1], writers[1].models).catch_up()
        seconds[1] += time.process_time()
    return seconds


def speed_rows(model: Path | None, corpora: Sequence[str]) -> Iterator[list[object]]:
    both = articles_of(BILINGUAL)
    _cpu_seconds(both[:: len(both) // 200], model)  # loads the kernels
    for name in corpora:
        articles = [each for each in both if name in (each.language, "both")]
        without, whole = _cpu_seconds(articles, model)
        yield [name, len(articles), len(articles) / without, len(articles) / whole, 100 * without / whole]


@click.command(help=__doc__)
@click.argument("runs", nargs=-1, type=click.Choice([*_RUNS, "speed"]))
@click.option("--model", type=click.Path(path_type=Path), help="A model folder.  [default: the shipped model]")
@click.option("--encoder", metavar="NAME_OR_FOLDER", help="Without one, only en-zh is linked.")
@click.option("--keep", type=click.Path(file_okay=False, exists=True, path_type=Path), help="For the databases.")
@click.option("--only", type=click.Choice(_FEEDS), multiple=True, default=_FEEDS, help="For speed: these articles.")
def main(runs: tuple[str, ...], keep: Path | None, only: tuple[str, ...], **settings: Any) -> None:
    runs = runs or (tuple(_RUNS) if settings["encoder"] else ("en-zh",))
    if names := [each for each in runs if each in _RUNS]:
        with tempfile.TemporaryDirectory() as folder:
            headings = ["test split", "affairs", "linked", "precision", "recall", "F1"]
            print_table(headings, score_rows(names, keep or Path(folder), settings))
    if "speed" in runs:
        headings = ["test split", "articles", "a CPU second, without", "with", "% kept"]
        print_table(headings, speed_rows(settings["model"], only))


if __name__ == "__main__":
    main()

"""The link score on en-dense and zh-dense, and what entities and links cost ingestion."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import product
from pathlib import Path

import click

from benchmarks.corpora import BILINGUAL, load, print_table
from matcher.article import Article
from matcher.links import glosses
from matcher.links.linker import LINKS_FILE, save_weights
from matcher.text.profile import Profile
from newsloom import Newsloom
from storage.database import Database
from streams.change_log import Follower
from streams.ingest.loop import ingest
from streams.links.training import affairs, bilingual_slices, clustered, examples, fit
from streams.models import Models
from streams.settings import Settings
from streams.transaction import Writer

_FEEDS = (*glosses().LANGUAGES, "both")
_HEADINGS = [
    "articles",
    "clusters",
    "true links",
    "found",
    "right",
    "precision",
    "recall",
    "F1",
    "precision of the labels' own links",
]


def articles_of(split: str) -> list[Article]:
    return [item.article for name in BILINGUAL for item in load(name, split).articles]


def link_counts(loom: Newsloom) -> list[int]:
    """Of the pairs of labelled stories: how many are one affair, how many are linked, and how many are both.

    Last, how many would be linked if the labels chose the links: a found story may hold more than one labelled story.
    """
    exported = list(loom.export())
    stories = {each: loom.story(each) for each in {row["story_id"] for row in exported if row.get("story")}}
    known = affairs(exported, lambda story: stories[story].language)
    pairs = list(product(*([each for each in known if each.language == language] for language in glosses().LANGUAGES)))
    ideal = {(a.found, b.found) for a, b in pairs if a.world and a.world == b.world}
    judged = [(bool(a.world) and a.world == b.world, b.found in stories[a.found].linked_story_ids) for a, b in pairs]
    by_labels = sum((a.found, b.found) in ideal for a, b in pairs)
    return [sum(true for true, _ in judged), sum(found for _, found in judged), sum(map(all, judged)), by_labels]


def row(name: str, stage: str, counts: Sequence[int]) -> list[object]:
    true, found, right, by_labels = counts
    shares = right / max(found, 1), right / true, 2 * right / (true + found), true / by_labels
    return [name, stage, true, found, right, *(100 * each for each in shares)]


def in_stages(articles: Sequence[Article], db: Path, model: Path | None) -> Iterator[tuple[str, list[int]]]:
    with Newsloom(db, model=model) as loom:
        loom.ingest(each.record for each in sorted(articles, key=lambda each: each.published_at or 0))
        yield "on arrival", link_counts(loom)
        loom.recluster(all=True, force=True)
        yield "after `recluster --all`", link_counts(loom)


def held_out_rows(model: Path | None, folder: Path) -> Iterator[list[object]]:
    """Each train slice is linked by a classifier that was fitted to the others."""
    models, totals = Models(Settings(model=model)), []
    with ExitStack() as stack:
        databases = [stack.enter_context(clustered(models, each)) for each in bilingual_slices(articles_of("train"))]
        labelled = [examples(database, models) for database in databases]
        for at, database in enumerate(databases):
            others = [each for other, own in enumerate(labelled) if other != at for each in own]
            save_weights(folder / str(at) / LINKS_FILE, fit(others))
            with Newsloom(database.name, model=folder / str(at)) as loom:
                loom.rebuild_entities()
                totals.append(link_counts(loom))
            yield row(f"train slice {at}, held out", "on arrival", totals[-1])
    yield row("all three", "on arrival", list(map(sum, zip(*totals, strict=True))))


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
    both = sorted(articles_of("test"), key=lambda each: each.published_at or 0)
    _cpu_seconds(both[:: len(both) // 200], model)  # loads the kernels
    for name in corpora:
        articles = [each for each in both if name in (each.language, "both")]
        without, whole = _cpu_seconds(articles, model)
        yield [name, len(articles), len(articles) / without, len(articles) / whole, 100 * without / whole]


@click.command(help=__doc__)
@click.argument("what", type=click.Choice(["test", "held-out", "speed"]), default="test")
@click.option("--model", type=click.Path(path_type=Path), help="A model folder.  [default: the shipped model]")
@click.option("--db", type=click.Path(path_type=Path), help="Keep the test database here, for benchmarks.entities.")
@click.option("--only", type=click.Choice(_FEEDS), multiple=True, default=_FEEDS, help="For speed: these articles.")
def main(what: str, model: Path | None, db: Path | None, only: tuple[str, ...]) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if what == "speed":
            headings = ["test split", "articles", "a CPU second, without", "with", "% kept"]
            print_table(headings, speed_rows(model, only))
        elif what == "held-out":
            print_table(_HEADINGS, held_out_rows(model, folder))
        else:
            stages = in_stages(articles_of("test"), db or folder / "test.db", model)
            print_table(_HEADINGS, (row("test", *each) for each in stages))


if __name__ == "__main__":
    main()

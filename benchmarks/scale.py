"""A stream of 50,000 articles a day into SQLite: speed and memory as the window fills, recall, a restart and the
nightly job. And what a very large event or story costs."""

import json
import random
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import click
import numpy as np
from scipy import sparse

from benchmarks import volume
from benchmarks.corpora import feed_articles, load, print_table
from benchmarks.running import NEWSLOOM, timed
from matcher.archive import KeyedProfile, Stretch
from matcher.article import DAY, Article
from matcher.retrieval.retriever import NEAR_ARTICLES, vector_of
from matcher.retrieval.vectors import Queries, Vector
from newsloom import Newsloom
from storage.archive import StoredArchive, arrivals, current_snapshot
from storage.database import Database
from storage.export import key_of
from streams.models import Models
from streams.settings import Settings
from streams.transaction import new_clusterer

_PLANTED = ("zh-events", "zh-timelines", "en-roundups", "en-leads")
_EVENTS_PLANTED = 250  # of each corpus


def write(path: Path, records: Iterable[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8") as out:
        out.writelines(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)
    return path


def planted_pairs() -> Iterator[tuple[Article, Article]]:
    """Two real articles of one labelled event: one to hide in the stream, and one to look for it with."""
    for name in _PLANTED:
        events = defaultdict(list)
        for item in load(name, "test").articles:
            events[item.event].append(replace(item.article, id=f"{name} {item.article.id}"))
        yield from islice(
            ((own[0], own[-1]) for label, own in events.items() if label and len(own) > 1), _EVENTS_PLANTED
        )


def tenths(file: Path, db: Path, count: int, flags: Sequence[object]) -> Iterator[list[object]]:
    samples = []
    with closing(Database(db)) as database:
        database.prepare()

        def watch(seconds: float, megabytes: float) -> None:
            with database.reading() as connection:
                samples.append((arrivals(connection, "zh") + arrivals(connection, "en"), seconds, megabytes))

        seconds, peak = timed(*NEWSLOOM, "ingest", file, *flags, watch=watch)
    done, clock, memory = np.array(samples).T
    ends = [clock[min(np.searchsorted(done, max(1, count * tenth // 10)), len(done) - 1)] for tenth in range(11)]
    for tenth in range(10):
        inside = (clock >= ends[tenth]) & (clock <= ends[tenth + 1])
        yield [tenth + 1, round(count / 10 / (ends[tenth + 1] - ends[tenth])), round(memory[inside].max())]
    yield ["all, with reading the file", round(count / seconds), round(peak)]


def _matrix(vectors: Sequence[Vector], terms: Any) -> sparse.csr_array:
    """Over the given terms; the others go to one column, which is dropped."""
    hashes = np.concatenate([each.terms for each in vectors])
    columns = np.searchsorted(terms, hashes)
    columns[np.append(terms, 0)[columns] != hashes] = len(terms)
    parts = (
        np.concatenate([each.weights for each in vectors]),
        columns,
        np.cumsum([0, *(len(v.terms) for v in vectors)]),
    )
    return sparse.csr_array(parts, (len(vectors), len(terms) + 1))[:, :-1]


def recall(db: Path, days: int, end: int) -> Iterator[list[object]]:
    """How often the hidden article, or what it is a repost of, is among the nearest eight."""
    models = Models(Settings(event_window_days=days))
    with closing(Database(db)) as database, database.reading() as connection, Newsloom(db) as loom:
        for language in ("zh", "en"):
            archive, pairs = (
                StoredArchive(connection, language, models.profiler),
                [p for p in planted_pairs() if p[0].language == language],
            )
            clusterer = new_clusterer(models, language, current_snapshot(connection, language)[1])
            entries = [
                KeyedProfile(0, arrivals(connection, language), end, models.profiler(asker)) for _, asker in pairs
            ]
            asking = [vector_of(clusterer.documents.vectoriser(entry.profile, end)) for entry in entries]
            queries, index = Queries(asking, NEAR_ARTICLES), clusterer.retriever.articles
            index.search(archive, entries, queries)
            stored = archive.originals_in(Stretch("time", (end // DAY - days) * DAY, end + DAY))
            keys, vectors = zip(*((e.key, clusterer.retriever.stored_vector(e)) for e in stored), strict=True)
            terms = np.unique(np.concatenate([each.terms for each in asking]))
            cosines = (_matrix(asking, terms) @ _matrix(vectors, terms).T).toarray()
            exact = np.array(keys)[np.argpartition(-cosines, NEAR_ARTICLES)[:, :NEAR_ARTICLES]]
            wanted = [key_of(connection, loom.article(each.id).duplicate_of or each.id, "") for each, _ in pairs]
            found = ([[key for key, _ in own] for own in queries.results()], exact.tolist())
            shares = (100 * np.mean([key in own for key, own in zip(wanted, each, strict=True)]) for each in found)
            yield [language, len(keys), len(pairs), *shares, round(index.nbytes / len(index))]


def large_clusters(folder: Path) -> Iterator[list[object]]:
    """Articles of sentences drawn from one real event, with breadths that hold them together, beside as many real
    ones. All are cut to one length."""
    rng, events = random.Random(0), defaultdict(list)
    for item in load("zh-events", "test").articles:
        events[item.event].append(item.article)
    largest = max(events.values(), key=len)
    sentences = sorted({part for each in largest for part in each.text.split("。")})
    usual = [each for each in feed_articles("zh") if len(each.text) > 300]

    def run(name: str, count: int, alike: bool, **breadths: float) -> tuple[float, int, int]:
        texts = [
            (rng.choice(largest).title, "。".join(rng.sample(sentences, 20))) if alike else (each.title, each.text)
            for each in usual[:count]
        ]
        records = [
            {"title": title, "text": text[:300], "published_at": volume.START + at}
            for at, (title, text) in enumerate(texts)
        ]
        with Newsloom(folder / f"{name}.db", **breadths) as loom:
            loom.ingest({"title": "先把模型载入"})
            started = time.perf_counter()
            loom.ingest(records)
            seconds, story = time.perf_counter() - started, loom.stories(sort="size").items[0]
        return 1000 * seconds / count, story.event_count, story.article_count

    for name, count, breadth in (("one event", 5000, 10), ("one story", 2010, -10)):
        base, *_ = run(f"usual {count}", count, False)
        cost, event_count, article_count = run(name, count, True, event_breadth=breadth, story_breadth=10)
        yield [name, event_count, article_count, cost, base, cost / base]


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["stream", "clusters"]))
@click.option("--articles", "count", default=300_000, show_default=True)
def main(parts: tuple[str, ...], count: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, days = Path(name), max(1, count // volume.PER_DAY // 2)
        if "clusters" in parts or not parts:
            print_table(["", "events", "articles", "ms an article", "usual", "times"], large_clusters(folder))
        if parts == ("clusters",):
            return
        db, end, records, rng = (
            folder / "scale.db",
            volume.START + count * DAY // volume.PER_DAY - 1,
            volume.stream(),
            random.Random(0),
        )
        hidden = [
            {
                "id": each.id,
                "title": each.title,
                "text": each.text,
                "published_at": rng.randrange(max(volume.START, end - days * DAY), end),
            }
            for each, _ in planted_pairs()
        ]
        file = write(folder / "stream.jsonl", (each for part in (islice(records, count), hidden) for each in part))
        flags = "--db", db, "--event-window-days", days
        print_table(["tenth", "articles a second", "peak MB"], tenths(file, db, count, flags))
        with Newsloom(db) as loom:
            status = loom.status()
        print(f"\n{status.reposts:,} reposts, {status.events:,} events, {status.stories:,} stories")
        more = write(folder / "more.jsonl", (each | {"published_at": end} for each in islice(records, 256)))
        print(
            "a restart, until its first batch is stored: {:.1f} s, {:,.0f} MB".format(
                *timed(*NEWSLOOM, "ingest", more, *flags)
            ),
            flush=True,
        )
        headings = ["language", "originals in the window", "sought", "recall", "exact search", "index bytes an article"]
        print_table(headings, recall(db, days, end))
        print(
            "\n`recluster --all`: {:,.0f} s, {:,.0f} MB".format(
                *timed(*NEWSLOOM, "recluster", "--all", "--force", *flags)
            )
        )


if __name__ == "__main__":
    main()

"""A full window of one language in Postgres: speed, memory, a restart, and recall.

The window is filled in bulk, without clustering. Each article is an event and a story of its own, with a headline
and a profile, and with no text, names or search terms. The profiles are those of the feeds, over and over. In each
pass all but the commonest terms change places with others of their kind and frequency, so no two articles are alike.
"""

import random
import shutil
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
from scipy import sparse

from benchmarks import volume
from benchmarks.corpora import feed_articles, print_table
from benchmarks.running import NEWSLOOM, timed
from benchmarks.servers import LocalServer
from matcher.archive import KeyedProfile
from matcher.arrays import Array
from matcher.article import DAY
from matcher.retrieval.retriever import NEAR_ARTICLES, vector_of
from matcher.retrieval.vectors import Queries, Vector
from matcher.text.document import take_snapshot
from matcher.text.profile import Profile
from matcher.text.snapshot import SAMPLE
from storage import locks
from storage.archive import StoredArchive, arrivals, current_snapshot
from storage.database import Database
from streams.models import Models
from streams.settings import Settings
from streams.transaction import new_clusterer

DAYS = 3
END = volume.START + DAYS * DAY
_AT_ONCE = 10_000
_CLUSTER = "id, language, central, latest, last_arrival, first_at, last_at, originals, articles"
_OF_ARTICLE = "key, language, key, key, arrival, published_at, published_at, 1, 1"


class Planted(NamedTuple):
    """Real articles of labelled events: one of each is hidden in the window, and another looks for it."""

    keys: list[int]
    asking: list[Profile]
    found_exactly: Array  # whether an exact search has it among the nearest


def variations(profiles: Sequence[Profile]) -> Iterator[tuple[int, Profile]]:
    """Endless. Each comes with the position of the profile that it was made from."""
    rng = np.random.default_rng(0)
    hashes, firsts, places, counts = np.unique(np.concatenate([each.terms for each in profiles]), True, True, True)
    marks, kinds = np.concatenate([each.marks for each in profiles])[firsts], defaultdict(list)
    for at in np.argsort(-counts, kind="stable")[volume.COMMON :].tolist():
        kinds[marks[at]].append(at)
    bands = [own[start : start + volume.BAND] for own in kinds.values() for start in range(0, len(own), volume.BAND)]
    own_places = np.split(places, np.cumsum([len(each.terms) for each in profiles[:-1]]))
    while True:
        for band in bands:
            hashes[band] = hashes[rng.permutation(band)]
        for at, (profile, own) in enumerate(zip(profiles, own_places, strict=True)):
            order = (terms := hashes[own]).argsort()
            moved, spellings = np.empty(len(order), np.uint16), profile.spellings.copy()
            moved[order] = np.arange(len(order))
            spellings[:, 0] = moved[spellings[:, 0]]
            changed = {"tokens": moved[profile.tokens], "keywords": moved[profile.keywords], "spellings": spellings}
            yield at, profile._replace(terms=terms[order], marks=profile.marks[order], **changed)


class ExactSearch:
    """Keeps each query's highest cosines with all the vectors that it is shown."""

    def __init__(self, queries: Sequence[Vector]) -> None:
        self._terms = np.unique(np.concatenate([each.terms for each in queries]))
        self._queries = np.ascontiguousarray(self._matrix(queries).toarray().T)
        self.highest = np.zeros((NEAR_ARTICLES, len(queries)), np.float32)

    def cosines(self, vectors: Sequence[Vector]) -> Array:
        return np.asarray(self._matrix(vectors) @ self._queries)

    def add(self, vectors: Sequence[Vector]) -> None:
        cosines = self.cosines(vectors)
        better = cosines[(cosines > self.highest.min(0)).any(1)]
        self.highest = np.sort(np.vstack([self.highest, better]), 0)[-NEAR_ARTICLES:]

    def _matrix(self, vectors: Sequence[Vector]) -> sparse.csr_array:
        terms, weights = np.concatenate([v.terms for v in vectors]), np.concatenate([v.weights for v in vectors])
        columns = self._terms.searchsorted(terms).clip(max=len(self._terms) - 1)
        starts = np.cumsum([0, *(len(each.terms) for each in vectors)])
        parts = weights * (self._terms[columns] == terms), columns, starts
        matrix = sparse.csr_array(parts, (len(vectors), len(self._terms)))
        matrix.eliminate_zeros()
        return matrix


def fill(db: str, language: str, count: int) -> Planted:
    """`db` is an empty Postgres database."""
    models, articles = Models(Settings()), feed_articles(language)
    pairs = [pair for pair in volume.planted_pairs() if pair[0].language == language]
    keys = random.Random(0).sample(range(1, count + 1), len(pairs))
    hidden = {key: (each.title, models.profiler(each)) for key, (each, _) in zip(keys, pairs, strict=True)}
    asking = [models.profiler(each) for _, each in pairs]
    varied = variations(list(map(models.profiler, articles)))
    sample = list(islice(varied, min(SAMPLE, count)))
    snapshot, rest = take_snapshot(profile for _, profile in sample), chain(sample, varied)
    stored_vector = new_clusterer(models, language, snapshot).retriever.stored_vector

    def vectors(profiles: Iterable[Profile]) -> list[Vector]:
        return [stored_vector(KeyedProfile(0, 0, None, each)) for each in profiles]

    exact = ExactSearch(vectors(asking))
    with closing(Database(db)) as database:
        with database.writing() as connection:
            connection.exec_driver_sql("SET LOCAL default_toast_compression = lz4")
            for first in range(1, count + 1, _AT_ONCE):
                click.echo(f"\rfilled {first - 1:,} of {count:,}", err=True, nl=False)
                own = zip(range(first, min(first + _AT_ONCE, count + 1)), rest, strict=False)
                rows = [(key, *hidden.get(key, (articles[at].title, profile))) for key, (at, profile) in own]
                exact.add(vectors(profile for _, _, profile in rows))
                _copy_contents(connection.connection.driver_connection, rows)
            click.echo("\nmaking their events and stories", err=True)
            for statement in _one_cluster_each(language, count, models.model_id):
                connection.exec_driver_sql(statement)
            (lock := locks.lock_language(connection, language)).arrivals = count
            locks.save_snapshot(connection, lock, snapshot)
            locks.save_locks(connection, [lock])
        with database.reading() as connection:
            connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM ANALYZE")
    cosines = exact.cosines(vectors(profile for _, profile in hidden.values())).diagonal()
    return Planted(keys, asking, cosines >= exact.highest.min(0))


def _copy_contents(driver: Any, rows: Iterable[tuple[int, str, Profile]]) -> None:
    with driver.cursor().copy("COPY contents (key, title, fields, text, profile) FROM STDIN (FORMAT BINARY)") as copy:
        copy.set_types(["int8", "text", "text", "text", "bytea"])
        for key, title, profile in rows:
            copy.write_row((key, title.replace("\0", ""), "{}", "", profile.to_bytes()))


def _one_cluster_each(language: str, count: int, model: str) -> list[str]:
    return [
        "INSERT INTO articles (key, namespace, id, language, arrival, ingested_at, published_at, headline, event_id, "
        f"story_id, decision, model) SELECT key, 'filled', key, '{language}', key - 1, {END}, "
        f"{volume.START} + (key - 1) * {DAYS * DAY} / {count}, title, key, key, 'new_story', '{model}' FROM contents",
        f"INSERT INTO events ({_CLUSTER}, story_id) SELECT {_OF_ARTICLE}, key FROM articles",
        f"INSERT INTO stories ({_CLUSTER}, events, recency) SELECT {_OF_ARTICLE}, 1, published_at FROM articles",
        f"SELECT setval('ids', {count})",
    ]


def recall(database: Database, language: str, planted: Planted) -> list[object]:
    """How often the hidden article is among the nearest eight."""
    models = Models(Settings())
    with database.reading() as connection:
        clusterer = new_clusterer(models, language, current_snapshot(connection, language)[1], database.index_folder)
        entries = [KeyedProfile(0, arrivals(connection, language), END, each) for each in planted.asking]
        vectors = [vector_of(clusterer.documents.vectoriser(each.profile, END)) for each in entries]
        queries, index = Queries(vectors, NEAR_ARTICLES), clusterer.retriever.articles
        index.search(StoredArchive(connection, language, models.profiler), entries, queries)
    found = [key in dict(own) for key, own in zip(planted.keys, queries.results(), strict=True)]
    return [len(found), 100 * np.mean(found), 100 * np.mean(planted.found_exactly), round(index.nbytes / len(index))]


def ingests(db: str, language: str, count: int, following: int, folder: Path) -> Iterator[list[object]]:
    """Each is a process of its own. The articles go on at the window's rate, and a fifth of them are reposts."""
    stream = enumerate(volume.stream(language))
    for name, size in (("a batch after a restart", 256), ("the next articles", following)):
        records = (each | {"published_at": END + at * DAYS * DAY // count} for at, each in islice(stream, size))
        seconds, peak = timed(*NEWSLOOM, "ingest", volume.write(folder / "next.jsonl", records), "--db", db)
        yield [name, size, seconds, size / seconds, round(peak)]


@click.command(help=__doc__)
@click.option("--language", type=click.Choice(["zh", "en"]), default="zh", show_default=True)
@click.option("--articles", "count", default=1_500_000, show_default=True)
@click.option("--next", "following", default=20_000, show_default=True, help="How many are then ingested.")
@click.option("--db", help="An empty Postgres database.  [default: a throwaway one]")
def main(language: str, count: int, following: int, db: str | None) -> None:
    with ExitStack() as stack:
        db = db or stack.enter_context(LocalServer("postgres")).new_database("full_window")
        database, folder = (
            stack.enter_context(closing(Database(db))),
            stack.enter_context(tempfile.TemporaryDirectory()),
        )
        stack.callback(shutil.rmtree, database.index_folder, ignore_errors=True)
        planted, started = fill(db, language, count), time.perf_counter()
        print_table(
            ["sought", "recall", "by exact search", "index bytes an article"], [recall(database, language, planted)]
        )
        print(f"\nbuilding the index from the database: {time.perf_counter() - started:,.0f} s")
        headings = ["", "articles", "seconds", "articles a second", "peak MB"]
        print_table(headings, ingests(db, language, count, following, Path(folder)))


if __name__ == "__main__":
    main()

"""Latency of the HTTP API and of the search pages on a generated archive of a million articles.

en-feed and the first 2,000 articles of zh-feed are clustered by the real pipeline. The result is then copied in
SQL under new ids, each copy spread over ten days and overlapping the next, which gives 10,000 articles a day.
"""

import random
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from statistics import quantiles
from urllib.parse import quote

import click
import httpx
from sqlalchemy import Connection

from benchmarks.corpora import load, print_table
from benchmarks.servers import LocalServer
from benchmarks.serving import serving
from matcher.article import DAY
from matcher.text.search_terms import entry_of, index_terms
from newsloom import Newsloom
from storage.backends.sql import is_postgres
from storage.database import Database

_A_DAY, _COPY_DAYS, _START = 10_000, 10, 1_700_000_000
_REQUESTS = 200
_IDS = "key article event_id story_id duplicate_of merged_into central latest arrival last_arrival".split()
_POSTGRES_INDEXES = "SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'public' AND indexname !~ 'pk'"
_SQLITE_INDEXES = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
_TIMES = {"published_at", "first_at", "last_at", "recency"}


def generate(db: str, size: int) -> None:
    with Newsloom(db) as loom:
        for items in (load("en-feed").articles, load("zh-feed").articles[:2000]):
            loom.ingest(item.article.record for item in items)
    multiply(db, size)


def multiply(db: str, size: int) -> None:
    with closing(Database(db)) as database:
        with database.writing() as connection:
            base = connection.exec_driver_sql("SELECT count(*) FROM articles").scalar_one()
            _spread_over_days(connection)
            _copy(connection, base, -(-size // base))
        if not database.is_file:
            with database.reading() as connection:
                connection.execution_options(isolation_level="AUTOCOMMIT").exec_driver_sql("VACUUM ANALYZE")


def _spread_over_days(connection: Connection) -> None:
    connection.exec_driver_sql(
        f"UPDATE articles SET published_at = {_START} + CAST(share * {_COPY_DAYS * DAY} AS integer) "
        "FROM (SELECT key AS ranked, "
        "percent_rank() OVER (PARTITION BY language ORDER BY published_at) AS share FROM articles) r WHERE key = ranked"
    )
    for table, member, more in (("events", "event_id", ""), ("stories", "story_id", ", recency = latest_at")):
        connection.exec_driver_sql(
            f"UPDATE {table} SET first_at = earliest_at, last_at = latest_at{more} FROM (SELECT {member} AS cluster, "
            "min(published_at) AS earliest_at, max(published_at) AS latest_at FROM articles GROUP BY 1) t "
            "WHERE id = cluster"
        )


def _copy(connection: Connection, base: int, copies: int) -> None:
    postgres = is_postgres(connection)
    indexes = connection.exec_driver_sql(_POSTGRES_INDEXES if postgres else _SQLITE_INDEXES).fetchall()
    if postgres:
        connection.exec_driver_sql("SET maintenance_work_mem = '2GB'")
    else:
        _copy_fts5(connection, base, copies)
    for name, _ in indexes:
        connection.exec_driver_sql(f"DROP INDEX {name}")
    for table in ("articles", "contents", "events", "stories", "mentions", *["full_text"] * postgres):
        click.echo(f"copying {table}", err=True)
        values = []
        for column in connection.exec_driver_sql(f"SELECT * FROM {table} LIMIT 0").keys():  # noqa: SIM118
            if column == "id" and table == "articles":
                values.append("id || '.' || copy")
            else:
                step = base if column in {*_IDS, "id"} else DAY * base // _A_DAY if column in _TIMES else 0
                values.append(f"{column} + copy * {step}" if step else column)
        connection.exec_driver_sql(f"CREATE TEMPORARY TABLE first AS SELECT * FROM {table} ORDER BY 1")
        for copy in range(1, copies):
            connection.exec_driver_sql(
                f"INSERT INTO {table} SELECT {', '.join(values)} FROM first, (SELECT {copy} AS copy) c"
            )
        connection.exec_driver_sql("DROP TABLE first")
    for name, definition in indexes:
        click.echo(f"building {name}", err=True)
        connection.exec_driver_sql(definition)


def _copy_fts5(connection: Connection, base: int, copies: int) -> None:
    """It cannot be read back, so its entries are made again."""
    texts = connection.exec_driver_sql(
        "SELECT key, title, text, language FROM articles JOIN contents USING (key) ORDER BY key"
    )
    entries = [(key, *entry_of(index_terms(title, text), language)) for key, title, text, language in texts]
    for copy in range(1, copies):
        connection.exec_driver_sql(
            f"INSERT INTO full_text (rowid, title, body) VALUES (? + {copy * base}, ?, ?)", entries
        )


def requests(db: str) -> dict[str, list[str]]:
    rng = random.Random(0)
    with closing(Database(db)) as database, database.reading() as connection:
        any_story = rng.choices(
            connection.exec_driver_sql("SELECT story_id FROM articles ORDER BY key").scalars().all(), k=_REQUESTS
        )
        largest = f"SELECT id FROM stories ORDER BY articles DESC LIMIT {_REQUESTS}"
        stories = [any_story, connection.exec_driver_sql(largest).scalars().all()]
        commonest = f"SELECT text FROM spellings WHERE id = entity ORDER BY articles DESC LIMIT {_REQUESTS}"
        names = connection.exec_driver_sql(commonest).scalars().all()
    english, chinese = (
        [item.article.title for item in rng.sample(load(feed).articles[:2000], _REQUESTS)]
        for feed in ("en-feed", "zh-feed")
    )
    words = [[word for word in title.lower().split() if word.isalpha()] or ["said"] for title in english]
    days = [time.strftime("%F", time.gmtime(_START + rng.randrange(100) * DAY)) for _ in range(_REQUESTS)]
    letters = ["".join(filter(str.isalpha, title)) for title in chinese]
    searches = {
        "a word from a headline": [rng.choice(each) for each in words],
        "two words from a headline": ["+".join(each[:2]) for each in words],
        "a phrase from a headline": [f'"{"+".join(each[:2])}"' for each in words],
        "two Chinese characters": [each[:2] for each in letters],
        "four Chinese characters": [each[:4] for each in letters],
        "a OR b, NOT c": [f"({each[0]}+OR+{each[-1]})+-said" for each in words],
    }
    routes = {
        "search page": "/search?q=",
        "articles page": "/articles?q=",
        "search, exact total": "search?advanced=true&q=",
    }
    return {
        **{f"story list, {sort}": [f"stories?sort={sort}"] * _REQUESTS for sort in ("trending", "latest", "size")},
        "story list, trending on a past day": [f"stories?at={day}" for day in days],
        "story list, trending in Chinese": ["stories?language=zh"] * _REQUESTS,
        "story list, largest of one day": [f"stories?sort=size&since={day}&until={day}" for day in days],
        "timeline of a random article's story": [f"stories/{story}/timeline" for story in stories[0]],
        "timeline of the largest stories, first read": [f"stories/{story}/timeline" for story in stories[1]],
        "timeline of the largest stories, read again": [f"stories/{story}/timeline" for story in stories[1]],
        **{
            f"{name}, {kind}": [route + each for each in own]
            for name, route in routes.items()
            for kind, own in searches.items()
        },
        "one of the 200 commonest entities": [f"entities/{quote(name)}" for name in names],
        "briefing": [f"briefing?date={day}" for day in days],
        "coverage of a random article's story": [f"stories/{story}/coverage" for story in stories[0]],
    }


def rows(db: str, only: str, count: int) -> Iterator[list[object]]:
    """A path that starts with a slash is a page's."""
    with serving(db) as url, httpx.Client(base_url=url, timeout=120) as client:
        for name, paths in requests(db).items():
            if only in name:
                answers = (client.get(path if path.startswith("/") else f"/api/v1/{path}") for path in paths[:count])
                milliseconds = [1000 * each.raise_for_status().elapsed.total_seconds() for each in answers]
                yield [name, *quantiles(milliseconds, n=20)[9::9]]


@click.command(help=__doc__)
@click.option("--db", help="A database to keep the archive in, for later runs.  [default: a throwaway Postgres]")
@click.option("--articles", default=1_000_000, show_default=True)
@click.option("--only", default="", help="Only the requests that have this in their name.")
@click.option("--requests", "count", default=_REQUESTS, show_default=True, help="How many of each kind, at most 200.")
def main(db: str | None, articles: int, only: str, count: int) -> None:
    with ExitStack() as stack:
        db = db or stack.enter_context(LocalServer("postgres")).new_database("archive")
        with Newsloom(db) as loom:
            loom.migrate()
            if not loom.status().articles:
                generate(db, articles)
            print(f"{loom.status().articles:,} articles")
        print_table(["request", "median ms", "95th percentile ms"], rows(db, only, count))


if __name__ == "__main__":
    main()

"""Latency of the HTTP API on a generated archive of a million articles in Postgres.

en-feed and the first 2,000 articles of zh-feed are clustered by the real pipeline. The result is then copied in
SQL under new ids, each copy spread over ten days and overlapping the next, which gives 10,000 articles a day.
"""

import random
import time
from collections.abc import Iterator
from contextlib import ExitStack
from statistics import quantiles
from urllib.parse import quote

import click
import httpx
import psycopg

from benchmarks.corpora import load, print_table
from benchmarks.servers import LocalServer
from benchmarks.serving import serving
from matcher.article import DAY
from newsloom import Newsloom

_A_DAY, _COPY_DAYS, _START = 10_000, 10, 1_700_000_000
_REQUESTS = 200
_IDS = "key article event_id story_id duplicate_of merged_into central latest arrival last_arrival".split()
_TIMES = {"published_at", "first_at", "last_at", "recency"}


def generate(db: str, size: int) -> None:
    with Newsloom(db) as loom:
        for items in (load("en-feed").articles, load("zh-feed").articles[:2000]):
            loom.ingest(item.article.record for item in items)
        base = loom.status().articles
    with psycopg.connect(db, autocommit=True) as connection:
        _spread_over_days(connection)
        _copy(connection, base, -(-size // base))


def _spread_over_days(connection: psycopg.Connection) -> None:
    connection.execute(
        f"UPDATE articles SET published_at = {_START} + share * {_COPY_DAYS * DAY} FROM (SELECT key AS ranked, "
        "percent_rank() OVER (PARTITION BY language ORDER BY published_at) AS share FROM articles) r WHERE key = ranked"
    )
    for table, member, more in (("events", "event_id", ""), ("stories", "story_id", ", recency = latest_at")):
        connection.execute(
            f"UPDATE {table} SET first_at = earliest_at, last_at = latest_at{more} FROM (SELECT {member} AS cluster, "
            "min(published_at) AS earliest_at, max(published_at) AS latest_at FROM articles GROUP BY 1) t "
            "WHERE id = cluster"
        )


def _copy(connection: psycopg.Connection, base: int, copies: int) -> None:
    indexes = connection.execute(
        "SELECT indexname, indexdef FROM pg_indexes WHERE schemaname = 'public' AND indexname NOT LIKE '%pk%'"
    ).fetchall()
    connection.execute("SET maintenance_work_mem = '2GB'")
    for name, _ in indexes:
        connection.execute(f"DROP INDEX {name}")
    for table in ("articles", "contents", "full_text", "events", "stories", "mentions"):
        click.echo(f"copying {table}", err=True)
        values = []
        for column in connection.execute(f"SELECT * FROM {table} LIMIT 0").description or ():
            if column.name == "id" and table == "articles":
                values.append("id || '.' || copy")
            else:
                step = base if column.name in {*_IDS, "id"} else DAY * base // _A_DAY if column.name in _TIMES else 0
                values.append(f"{column.name} + copy * {step}" if step else column.name)
        connection.execute(f"CREATE TEMPORARY TABLE first AS SELECT * FROM {table} ORDER BY 1")
        for copy in range(1, copies):
            connection.execute(f"INSERT INTO {table} SELECT {', '.join(values)} FROM first, (SELECT {copy} AS copy) c")
        connection.execute("DROP TABLE first")
    for name, definition in indexes:
        click.echo(f"building {name}", err=True)
        connection.execute(definition)
    connection.execute("VACUUM ANALYZE")


def requests(db: str) -> dict[str, list[str]]:
    rng = random.Random(0)
    with psycopg.connect(db) as connection:
        any_story = "SELECT story_id FROM articles ORDER BY md5(id) LIMIT %s"
        largest = "SELECT id FROM stories ORDER BY articles DESC LIMIT %s"
        stories = [[row[0] for row in connection.execute(query, [_REQUESTS])] for query in (any_story, largest)]
        commonest = "SELECT text FROM spellings WHERE id = entity ORDER BY articles DESC LIMIT %s"
        names = [row[0] for row in connection.execute(commonest, [_REQUESTS])]
    english, chinese = (
        [item.article.title for item in rng.sample(load(feed).articles[:2000], _REQUESTS)]
        for feed in ("en-feed", "zh-feed")
    )
    words = [[word for word in title.lower().split() if word.isalpha()] or ["said"] for title in english]
    days = [time.strftime("%F", time.gmtime(_START + rng.randrange(100) * DAY)) for _ in range(_REQUESTS)]
    return {
        **{f"story list, {sort}": [f"stories?sort={sort}"] * _REQUESTS for sort in ("trending", "latest", "size")},
        "story list, trending on a past day": [f"stories?at={day}" for day in days],
        "story list, trending in Chinese": ["stories?language=zh"] * _REQUESTS,
        "story list, largest of one day": [f"stories?sort=size&since={day}&until={day}" for day in days],
        "timeline of a random article's story": [f"stories/{story}/timeline" for story in stories[0]],
        "timeline of the largest stories, first read": [f"stories/{story}/timeline" for story in stories[1]],
        "timeline of the largest stories, read again": [f"stories/{story}/timeline" for story in stories[1]],
        "search, a word from a headline": [f"search?q={rng.choice(each)}" for each in words],
        "search, two words from a headline": [f"search?q={'+'.join(each[:2])}" for each in words],
        "search, two Chinese characters": [f"search?q={''.join(filter(str.isalpha, title))[:2]}" for title in chinese],
        "articles, a phrase from a headline": [f'articles?q="{"+".join(each[:2])}"' for each in words],
        "articles, four Chinese characters": [f"articles?q={''.join(filter(str.isalpha, t))[:4]}" for t in chinese],
        "advanced search, a OR b, NOT c": [f"search?advanced=true&q=({each[0]}+OR+{each[-1]})+-said" for each in words],
        "one of the 200 commonest entities": [f"entities/{quote(name)}" for name in names],
        "briefing": [f"briefing?date={day}" for day in days],
        "coverage of a random article's story": [f"stories/{story}/coverage" for story in stories[0]],
    }


def rows(db: str) -> Iterator[list[object]]:
    with serving(db) as url, httpx.Client(base_url=f"{url}/api/v1/", timeout=120) as client:
        for name, paths in requests(db).items():
            milliseconds = [1000 * client.get(path).raise_for_status().elapsed.total_seconds() for path in paths]
            yield [name, *quantiles(milliseconds, n=20)[9::9]]


@click.command(help=__doc__)
@click.option("--db", help="A Postgres database to keep the archive in, so that later runs reuse it.")
@click.option("--articles", default=1_000_000, show_default=True)
def main(db: str | None, articles: int) -> None:
    with ExitStack() as stack:
        db = db or stack.enter_context(LocalServer("postgres")).new_database("archive")
        with Newsloom(db) as loom:
            loom.migrate()
            if not loom.status().articles:
                generate(db, articles)
            print(f"{loom.status().articles:,} articles")
        print_table(["request", "median ms", "95th percentile ms"], rows(db))


if __name__ == "__main__":
    main()

"""What watches cost ingestion. Run as `python -m benchmarks.watches`."""

import random
import socket
import time
from datetime import UTC, datetime, timedelta
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from benchmarks.corpora import BILINGUAL, load, print_table
from newsloom import Newsloom

_SPAN = timedelta(hours=40)  # an article of over two days would be tested against nothing
_FORMS = ('"{0}"', '"{0}" OR "{1}"', '"{0}" -"{1}"', 'title:"{0}"', 'entity:"{0}"', '"{0}" ("{1}" OR "{2}")')
_GRAINS: tuple[Any, ...] = ("event", "event", "story", "article", "event")


def _fresh(corpus: str, count: int) -> list[dict[str, Any]]:
    articles, now = [item.article for item in load(corpus, "test").articles[:count]], datetime.now(UTC)
    return [
        {name: getattr(each, name) for name in ("id", "title", "text", "source", "url")}
        | {"published_at": now - _SPAN * (1 - at / len(articles))}
        for at, each in enumerate(articles)
    ]


def _queries(loom: Newsloom, count: int) -> list[str]:
    """Of the names that the feed itself mentions most, so that every watch is a busy one."""
    names, draw = [each.name.replace('"', "") for each in loom.entities(limit=1000)], random.Random(0)
    forms = zip(range(count), cycle(names), cycle(_FORMS))
    return [form.format(name, *draw.sample(names, 2)) for _, name, form in forms]


def _ingest(db: Path, records: list[dict[str, Any]], queries: list[str]) -> tuple[float, int]:
    """CPU seconds, and alerts raised. They wait in the outbox."""
    with Newsloom(db, device="cpu") as loom, socket.create_server(("127.0.0.1", 0)) as receiver:
        loom.ingest(records[0])  # loads the models
        for number, (query, grain) in enumerate(zip(queries, cycle(_GRAINS))):
            loom.watches.add(str(number), query, on=grain, notify=f"http://127.0.0.1:{receiver.getsockname()[1]}/")
        started = time.process_time()
        loom.ingest(records[1:])
        return time.process_time() - started, sum(each.alert_count for each in loom.watches.list())


def _measure(corpus: str, articles: int, watches: int, rounds: int) -> list[object]:
    records = _fresh(corpus, articles)
    with TemporaryDirectory() as folder:
        _ingest(Path(folder, "warm.db"), records, [])
        with Newsloom(Path(folder, "warm.db")) as loom:
            queries = _queries(loom, watches)
        runs = [
            [_ingest(Path(folder, f"{at}-{len(own)}.db"), records, own) for own in ([], queries)]
            for at in range(rounds)
        ]
    (without, _), (watched, alerts) = (min(each) for each in zip(*runs, strict=True))
    speeds = len(records) / without, len(records) / watched
    return [corpus, len(records), alerts, *map(round, speeds), f"{1 - without / watched:.0%}"]


@click.command()
@click.option("--articles", default=4000, show_default=True)
@click.option("--watches", default=1000, show_default=True)
@click.option("--rounds", default=2, show_default=True, help="The quickest counts.")
def main(articles: int, watches: int, rounds: int) -> None:
    headings = ("corpus", "articles", "alerts", "articles per CPU second", f"with {watches:,} watches", "speed lost")
    print_table(headings, (_measure(corpus, articles, watches, rounds) for corpus in BILINGUAL))


if __name__ == "__main__":
    main()

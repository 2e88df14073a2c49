"""Workers on a real Kafka and Postgres, all on this machine, beside `ingest`: throughput, latency and accuracy."""

import subprocess
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from statistics import mean, quantiles

import click
import psycopg

from benchmarks.accuracy import f1
from benchmarks.corpora import LABELLED, load, path_of, print_table
from benchmarks.running import NEWSLOOM, timed
from benchmarks.servers import LocalServer
from matcher.article import LEVELS
from matcher.metrics import b_cubed
from newsloom import Newsloom
from streams.kafka.brokers import Brokers
from streams.kafka.messages import article_message
from streams.models import Models
from streams.settings import Settings

_LATENCY_SECONDS = 30


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 600
    while not condition():
        if time.monotonic() > deadline:
            raise click.ClickException("the workers did not get there in ten minutes")
        time.sleep(0.2)


class Setup:
    """An empty database and fresh topics."""

    def __init__(self, postgres: LocalServer, kafka: LocalServer) -> None:
        name = f"b{uuid.uuid4().hex[:8]}"
        self.settings = Settings(db=postgres.new_database(name), brokers=kafka.address, topic_prefix=name)
        self.loom = Newsloom(self.settings.db, brokers=kafka.address, topic_prefix=name)
        self.loom.migrate()

    @contextmanager
    def workers(self, count: int) -> Iterator[None]:
        settings = self.settings
        flags = ["--db", settings.db, "--brokers", settings.brokers, "--topic-prefix", settings.topic_prefix]
        with ExitStack() as stack, closing(Brokers(settings)) as brokers:
            brokers.create_topics()
            for _ in range(count):
                process = stack.enter_context(
                    subprocess.Popen([*NEWSLOOM, "worker", *flags], stderr=subprocess.DEVNULL)
                )
                stack.callback(process.terminate)
            wait_until(lambda: len(set(brokers.owners()[brokers.topics.articles].values())) == count)
            yield

    def wait_for(self, articles: int) -> None:
        wait_until(lambda: self.loom.status().articles == articles)


def throughput(setup: Setup, feed: str) -> float:
    """Whole process, like `ingest`: from starting a worker until it has stored a backlog."""
    count = setup.loom.publish(path_of(feed)).published
    started = time.perf_counter()
    with setup.workers(1):
        setup.wait_for(count)
        return count / (time.perf_counter() - started)


def latencies(setup: Setup, feed: str, rate: float) -> list[float]:
    """From just before each send until a query finds the article, polled every 50 ms."""
    articles = iter([item.article for item in load(feed).articles][: int(rate * _LATENCY_SECONDS)])
    sent: dict[str, float] = {}
    found: list[float] = []
    with setup.workers(1), closing(Brokers(setup.settings)) as brokers, psycopg.connect(setup.settings.db) as database:
        started = time.monotonic()
        while sent or time.monotonic() < started + _LATENCY_SECONDS:
            due = list(islice(articles, int(rate * (time.monotonic() - started)) - len(sent) - len(found)))
            sent |= dict.fromkeys((article.id for article in due), time.monotonic())
            brokers.send(article_message(brokers.topics, article) for article in due)
            stored = database.execute("SELECT id FROM articles WHERE id = ANY(%s)", [list(sent)])
            found += [time.monotonic() - sent.pop(article_id) for (article_id,) in stored]
            time.sleep(0.05)
    return found


def speed_row(new: Callable[[], Setup], feed: str) -> list[object]:
    by_ingest = len(load(feed).articles) / timed(*NEWSLOOM, "ingest", path_of(feed), "--db", new().settings.db)[0]
    by_worker = throughput(new(), feed)
    percentiles = quantiles(latencies(new(), feed, max(by_worker, by_ingest) / 3), n=20)
    return [feed, by_ingest, by_worker, f"{by_worker / by_ingest:.0%}", *(f"{percentiles[at]:.2f}" for at in (9, 18))]


def accuracy_rows(new: Callable[[], Setup]) -> Iterator[list[object]]:
    models = Models(Settings())
    for level in LEVELS:
        scores = []
        for name in (name for name, own in LABELLED.items() if own == level):
            setup = new()
            with setup.workers(2):
                setup.wait_for(setup.loom.publish(path_of(name, "test")).published)
            records = list(setup.loom.export())
            found = b_cubed([record[level] for record in records], [record[f"{level}_id"] for record in records])
            scores.append((f1(models, load(name, "test"), level), 100 * found.f1))
            yield [name, *scores[-1]]
        yield [f"**{level} score**", *map(mean, zip(*scores, strict=True))]


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["speed", "accuracy"]))
@click.option("--feed", default="zh-feed", show_default=True)
def main(parts: tuple[str, ...], feed: str) -> None:
    with LocalServer("postgres") as postgres, LocalServer("kafka") as kafka:
        if "speed" in parts or not parts:
            headings = ["feed", "`ingest`, a second", "one worker, a second", "share", "median s", "95th percentile s"]
            print_table(headings, [speed_row(lambda: Setup(postgres, kafka), feed)])
        if "accuracy" in parts or not parts:
            print_table(["corpus", "`ingest`", "two workers"], accuracy_rows(lambda: Setup(postgres, kafka)))


if __name__ == "__main__":
    main()

"""The commands that use Kafka."""

import signal
from typing import Any

import click

from newsloom import Newsloom
from newsloom.cli import options
from newsloom.cli.ingest import run_on_sources
from streams.settings import Settings

_ROLES = ("profile", "place")


@click.command()
@options.sources
@click.option("--rate", type=float, help="At most this many articles a second.")
@click.option("--replace", is_flag=True, help="Let articles replace unrelated ones that have the same id.")
@options.together(options.kafka, options.as_json)
def publish(rate: float | None, replace: bool, **given: Any) -> None:
    """Send articles to Kafka. Takes what `ingest` takes."""
    run_on_sources(Newsloom.publish, "publishing", given, rate=rate, replace=replace)


@click.command()
@click.option("--role", "roles", multiple=True, type=click.Choice(_ROLES), help="Repeatable.  [default: both]")
@click.option("--metrics-address", metavar="HOST:PORT", help="For /healthz and /metrics.  [default: 127.0.0.1:9464]")
@options.together(options.db, options.kafka, options.group, options.namespace, options.dates, options.clustering)
@options.encoder
def worker(roles: tuple[str, ...], **given: Any) -> None:
    """Cluster articles from Kafka, until stopped. Start more to go faster."""
    from newsloom.monitoring import monitored
    from streams.kafka.monitoring import log_as_json
    from streams.kafka.worker import Worker

    settings = Settings.load(**given)
    running = Worker(settings, [role for role in _ROLES if role in roles or not roles])
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: running.stop())
    log_as_json()
    with monitored(running, settings.metrics_address):
        running.run()

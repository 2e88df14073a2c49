"""The commands that use Kafka."""

import signal
from typing import Any

import click

from newsloom import Newsloom
from newsloom.cli import options
from newsloom.cli.terminal import progress_bar
from newsloom.cli.writing import finish
from streams.settings import Settings

_ROLES = ("profile", "score", "place")


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--rate", type=float, help="At most this many articles a second.")
@options.together(options.kafka, options.namespace, options.as_json)
def publish(sources: tuple[str, ...], rate: float | None, as_json: bool, **settings: Any) -> None:
    """Send articles to Kafka. Takes what `ingest` takes."""
    with Newsloom(**settings) as loom, progress_bar("publishing", "connecting") as progress:
        report = loom.publish(*sources, rate=rate, progress=progress)
    finish(report, as_json)


@click.command()
@click.option("--role", "roles", multiple=True, type=click.Choice(_ROLES), help="Repeatable.  [default: all three]")
@click.option("--metrics-address", metavar="HOST:PORT", help="For /healthz and /metrics.  [default: 127.0.0.1:9464]")
@options.together(options.db, options.kafka, options.group, options.namespace, options.clustering)
def worker(roles: tuple[str, ...], **given: Any) -> None:
    """Cluster articles from Kafka, until stopped. Start more to go faster."""
    from newsloom.monitoring import monitored
    from streams.live.logs import log_as_json
    from streams.live.worker import Worker

    settings = Settings.load(**given)
    running = Worker(settings, [role for role in _ROLES if role in roles or not roles])
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: running.stop())
    log_as_json()
    with monitored(running, settings.metrics_address):
        running.run()

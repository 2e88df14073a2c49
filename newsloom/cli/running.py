"""The commands that keep running and serve the page."""

import logging
import os
import threading
from typing import Any

import click

from newsloom import Newsloom
from newsloom.cli import options
from newsloom.cli.terminal import safe, say, stop_on_signal
from streams.settings import Settings

_serving = options.together(
    click.option("--host", metavar="ADDRESS", help="Where to listen.  [default: 127.0.0.1]"),
    click.option("--port", type=int, help="[default: 8000]"),
    click.option("--public", is_flag=True, default=None, help="Let anyone read, beyond loopback or through a proxy."),
    click.option("--token-file", type=options.PATH, metavar="FILE", help="Holds the token that editors sign in with."),
    *(options.db, options.namespace, options.dates),
)


@click.command()
@options.together(_serving, options.kafka, options.group, options.clustering, options.encoder)
def serve(**given: Any) -> None:
    """Serve the web page and /api/v1.

    Writes need the token, from --token-file or NEWSLOOM_TOKEN. Beyond loopback reads need it too, unless
    --public is given.
    """
    from newsloom.web.server import serve

    settings = Settings.load(**given)
    with Newsloom(**given) as loom:
        serve(loom, settings, say)


class _SafeFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return safe(record.message)


@click.command()
@options.together(_serving, options.polling)
@click.option("--nightly-hour", type=int, help="When to re-cluster, from 0 to 23 in --timezone.  [default: 3]")
@options.together(options.clustering, options.encoder)
def run(**given: Any) -> None:
    """Poll the stored feeds, serve the page, send alerts, and re-cluster every night, until stopped.

    On loopback with no NEWSLOOM_TOKEN, the page adds feeds and watches with no sign-in.
    """
    stop, handler = threading.Event(), logging.StreamHandler()
    stop_on_signal(stop)
    handler.setFormatter(_SafeFormatter())
    logging.basicConfig(handlers=[handler])
    with Newsloom(**given) as loom:
        loom.run(stop, progress=say)
    os._exit(0)  # an ordinary exit would wait for every request that a slow server keeps open

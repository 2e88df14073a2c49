"""The command that serves the page and the HTTP API."""

from typing import Any

import click

from newsloom import Newsloom, lazy
from newsloom.cli import options
from newsloom.cli.terminal import say
from streams.settings import Settings


@click.command()
@click.option("--host", metavar="ADDRESS", help="Where to listen.  [default: 127.0.0.1]")
@click.option("--port", type=int, help="[default: 8000]")
@click.option("--public", is_flag=True, default=None, help="Let anyone read, on an address other than loopback.")
@options.together(options.db, options.namespace, options.dates, options.kafka, options.group, options.clustering)
def serve(**given: Any) -> None:
    """Serve the web page and /api/v1.

    Writes need the token in NEWSLOOM_TOKEN. Beyond loopback reads need it too, unless --public is given.
    """
    settings = Settings.load(**given)
    with Newsloom(**given) as loom:
        lazy.server.serve(loom, settings, say)

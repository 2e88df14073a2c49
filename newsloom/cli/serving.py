"""The command that serves the page and the HTTP API."""

import socket
from contextlib import closing
from dataclasses import replace
from typing import Any

import click

from newsloom import Newsloom, NewsloomError
from newsloom.cli import options
from newsloom.cli.terminal import say
from storage.database import Database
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
    import uvicorn

    from newsloom.web.app import create_app

    settings = Settings.load(**given)
    with Newsloom(**given) as loom:
        app = create_app(loom, settings)
        with closing(Database(settings.db)) as database:
            database.prepare()  # so that the page can be opened before any data
        family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
        try:
            listener = socket.create_server((settings.host, settings.port), family=family)
        except OSError as error:
            raise NewsloomError(f"cannot listen on {settings.host} port {settings.port}: {error.strerror}") from None
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        say(f"Open {replace(settings, port=listener.getsockname()[1]).site}")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", server_header=False)).run([listener])

"""Listens, and serves the app until it is stopped."""

import socket
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import uvicorn

from newsloom import Newsloom, NewsloomError
from newsloom.web.app import create_app
from storage.database import Database
from streams.settings import Settings


def serve(loom: Newsloom, settings: Settings, say: Callable[[str], None]) -> None:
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

"""Listens, and serves the app until it is stopped."""

import socket
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

import uvicorn
from fastapi import FastAPI

from matcher.errors import NewsloomError
from newsloom.api.client import Client
from newsloom.web.app import create_app
from newsloom.web.read_limits import ReadLimits
from storage.database import Database
from streams.settings import Settings


def serve(loom: Client, settings: Settings, say: Callable[[str], None]) -> None:
    app = create_app(loom, settings)
    with closing(Database(settings.db)) as database:
        database.prepare()  # so that the page can be opened before any data
    uvicorn.Server(_config(app)).run([listen(settings, say)])


def listen(settings: Settings, say: Callable[[str], None]) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise NewsloomError(f"cannot listen on {settings.host} port {settings.port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    say(f"Open {replace(settings, port=listener.getsockname()[1]).listening}")
    return listener


def serve_until(stop: threading.Event, app: FastAPI, listener: socket.socket) -> None:
    """For a thread, where uvicorn sees no signal. The listener stays open, so that it can be served again."""

    class Server(uvicorn.Server):
        async def on_tick(self, counter: int) -> bool:
            return await super().on_tick(counter) or stop.is_set()

    app.state.read_limits = ReadLimits(app.state.settings.read_seconds)  # its queues belong to one event loop
    with listener.dup() as copy:
        Server(_config(app)).run([copy])


def _config(app: FastAPI) -> uvicorn.Config:
    return uvicorn.Config(app, log_level="warning", server_header=False)

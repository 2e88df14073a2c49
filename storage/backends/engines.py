"""From what the user gave as --db to an engine."""

import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError

from matcher.errors import NewsloomError

BUSY_SECONDS = 300


def parse_location(location: str | Path) -> URL:
    if "://" not in str(location):
        return URL.create("sqlite", database=str(location))
    try:
        url = make_url(str(location))
    except (ArgumentError, ValueError):
        url = None
    # With a bare @ in it, the end of the password would be taken for the host, and shown.
    if url is None or "@" in f"{url.host}{url.database if url.host else ''}":
        raise NewsloomError("the database URL cannot be read; percent-encode any @, : or / in its password")
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite":
        raise NewsloomError(f"the database must be SQLite or Postgres, not {url.get_backend_name()}")
    return url.set(drivername="sqlite")


def display_name(url: URL) -> str:
    if url.drivername == "sqlite":
        return str(url.database)
    return url.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def make_engine(url: URL) -> Engine:
    if url.drivername != "sqlite":
        defaults = {"connect_timeout": 10, "application_name": "newsloom", "client_encoding": "utf8"}
        arguments = {name: value for name, value in defaults.items() if name not in url.query}
        return create_engine(url, connect_args=arguments, pool_pre_ping=True, hide_parameters=True)
    if url.database in (None, "", ":memory:"):
        raise NewsloomError("SQLite needs a file: give --db a path")
    # With no isolation level the driver leaves BEGIN to us, so that writers can ask for the lock at once.
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS, "isolation_level": None}, hide_parameters=True)
    event.listen(engine, "connect", _tune_sqlite)
    return engine


def _tune_sqlite(connection: sqlite3.Connection, _: Any) -> None:
    connection.execute("PRAGMA cache_size = -65536")
    connection.execute("PRAGMA secure_delete = ON")  # so that deleted text is gone from the file
    connection.execute("PRAGMA wal_autocheckpoint = 8000")
